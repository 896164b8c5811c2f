#include "model/tree_arrays.hpp"

#include <sturdyboost/limits.hpp>

#include <cstdint>
#include <limits>

#include "model/file_format.hpp"

namespace sturdyboost::file_format {
namespace {

constexpr unsigned kMissingLeftFlag = 1;
constexpr unsigned kCategoricalFlag = 2;
static_assert(limits::kLeaves <= std::numeric_limits<std::uint16_t>::max());

template <class Number>
using Written = std::vector<Number>;
template <class Number>
using Unread = ArrayReader::Cursor<Number>;

template <template <class> class Array>
struct TreeArrays {
  Array<std::uint16_t> leaves;
  Array<std::uint32_t> output;
  Array<std::uint32_t> width;
  Array<std::uint16_t> leaf;
  Array<std::uint32_t> feature;
  Array<std::uint8_t> flags;
  Array<double> thresholds;
  Array<std::uint8_t> category_counts;
  Array<std::uint8_t> categories;
  Array<double> values;
  Array<std::uint64_t> cover;

  template <class Visit>
  void for_each(const Visit& visit) {
    visit("tree_leaves", leaves);
    visit("tree_output", output);
    visit("tree_width", width);
    visit("split_leaf", leaf);
    visit("split_feature", feature);
    visit("split_flags", flags);
    visit("thresholds", thresholds);
    visit("category_counts", category_counts);
    visit("categories", categories);
    visit("values", values);
    visit("cover", cover);
  }
};

void append_split(const Split& split, TreeArrays<Written>& arrays) {
  const Rule& rule = split.rule;
  arrays.leaf.push_back(split.leaf);
  arrays.feature.push_back(rule.feature);
  arrays.flags.push_back((rule.missing_left ? kMissingLeftFlag : 0) |
                         (rule.categorical ? kCategoricalFlag : 0));
  if (!rule.categorical) return arrays.thresholds.push_back(rule.threshold);
  const std::vector<std::uint8_t> positions = left_positions(rule);
  arrays.category_counts.push_back(positions.size());
  arrays.categories.insert(arrays.categories.end(), positions.begin(), positions.end());
}

Split next_split(TreeArrays<Unread>& arrays) {
  Split split{arrays.leaf.next(), {.feature = arrays.feature.next()}};
  const unsigned flags = arrays.flags.next();
  require(flags <= (kMissingLeftFlag | kCategoricalFlag), "a split's flags are not known");
  split.rule.missing_left = (flags & kMissingLeftFlag) != 0;
  if ((flags & kCategoricalFlag) != 0) {
    set_left_positions(arrays.categories.next(arrays.category_counts.next()), split.rule);
  } else {
    split.rule.threshold = arrays.thresholds.next();
  }
  return split;
}

Tree next_tree(TreeArrays<Unread>& arrays) {
  Tree tree;
  const std::size_t leaves = arrays.leaves.next();
  tree.output = arrays.output.next();
  tree.width = arrays.width.next();
  tree.values = arrays.values.next(leaves * tree.width);
  const std::vector<std::uint64_t> cover = arrays.cover.next(leaves);
  tree.cover.assign(cover.begin(), cover.end());
  tree.splits.reserve(leaves);
  while (tree.leaves() < leaves) tree.splits.push_back(next_split(arrays));
  return tree;
}

}  // namespace

void write_tree_arrays(std::span<const Tree> trees, ArrayWriter& arrays) {
  TreeArrays<Written> all;
  for (const Tree& tree : trees) {
    all.leaves.push_back(tree.leaves());
    all.output.push_back(tree.output);
    all.width.push_back(tree.width);
    for (const Split& split : tree.splits) append_split(split, all);
    all.values.insert(all.values.end(), tree.values.begin(), tree.values.end());
    all.cover.insert(all.cover.end(), tree.cover.begin(), tree.cover.end());
  }
  all.for_each([&](const char* name, const auto& array) { arrays.add(name, array); });
}

std::vector<Tree> read_tree_arrays(const ArrayReader& arrays) {
  TreeArrays<Unread> all;
  all.for_each([&]<class Number>(const char* name, Unread<Number>& array) {
    array = arrays.open<Number>(name);
  });
  std::vector<Tree> trees;
  while (!all.leaves.is_done()) trees.push_back(next_tree(all));
  all.for_each([](const char* /*name*/, const auto& array) {
    require(array.is_done(), "an array is too long");
  });
  return trees;
}

}  // namespace sturdyboost::file_format

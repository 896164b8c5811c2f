#include "boost/staircase.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sturdyboost {
namespace {

/// Gives each occupied bin a leaf. Leaf 0 keeps missing values and whatever was never seen.
std::vector<std::size_t> split_categories(std::uint32_t feature, std::span<const std::int64_t> rows,
                                          Tree& tree) {
  std::vector<std::size_t> leaf_of_bin(rows.size());
  for (unsigned bin = 1; bin < rows.size(); ++bin) {
    if (rows[bin] == 0) continue;
    Rule rule{.feature = feature, .categorical = true, .missing_left = true};
    for (unsigned other = 0; other < rows.size(); ++other) {
      if (other != bin) rule.left_bins.insert(other);
    }
    leaf_of_bin[bin] = tree.leaves();
    tree.splits.push_back({0, rule});
  }
  return leaf_of_bin;
}

/// Leaf 1 takes missing values, and the others are ascending ranges.
std::vector<std::size_t> split_numbers(std::uint32_t feature, std::span<const std::int64_t> rows,
                                       std::span<const double> cuts, const StairEnd& ends,
                                       Tree& tree) {
  std::vector<std::size_t> leaf_of_bin(rows.size());
  std::int64_t left = std::reduce(rows.begin() + 1, rows.end());
  std::int64_t in_stair = 0;
  std::size_t stair = 0;
  tree.splits.push_back({0, {.feature = feature, .last_left = kValueBins, .threshold = kAboveAll}});
  leaf_of_bin[kMissingBin] = 1;
  for (std::size_t bin = 1, first = 1; bin < rows.size(); ++bin) {
    leaf_of_bin[bin] = stair;
    left -= rows[bin];
    in_stair += rows[bin];
    if (in_stair == 0 || left == 0 || !ends(first, bin)) continue;
    tree.splits.push_back(
        {static_cast<std::uint32_t>(stair),
         {.feature = feature, .last_left = static_cast<Bin>(bin), .threshold = cuts[bin - 1]}});
    stair = tree.splits.size();
    first = bin + 1;
    in_stair = 0;
  }
  return leaf_of_bin;
}

}  // namespace

std::optional<Stairs> build_stairs(const BinnedData& data, std::uint32_t feature,
                                   std::span<const std::int64_t> rows, std::size_t width,
                                   const StairEnd& ends) {
  if (std::ranges::count(rows, 0) + 1 >= std::ssize(rows)) return std::nullopt;
  Stairs stairs;
  Tree& tree = stairs.tree;
  stairs.leaf_of_bin = data.is_categorical(feature)
                           ? split_categories(feature, rows, tree)
                           : split_numbers(feature, rows, data.cuts(feature), ends, tree);
  tree.cover.resize(tree.leaves());
  for (std::size_t bin = 0; bin < rows.size(); ++bin)
    tree.cover[stairs.leaf_of_bin[bin]] += rows[bin];
  for (std::int64_t& cover : tree.cover) cover = std::max<std::int64_t>(cover, 1);
  tree.width = width;
  tree.values.resize(tree.leaves() * width);
  return stairs;
}

std::optional<Tree> staircase_through(const BinnedData& data, std::uint32_t feature,
                                      std::span<const std::int64_t> rows, const Matrix& scores) {
  constexpr double kMostStairs = 20;
  // How far the scores have risen and fallen on the way to each bin.
  std::vector<double> climbed(rows.size());
  for (std::size_t bin = 2; bin < rows.size(); ++bin) {
    climbed[bin] = climbed[bin - 1];
    for (std::size_t k = 0; k < scores.columns(); ++k)
      climbed[bin] += std::abs(scores(bin, k) - scores(bin - 1, k));
  }
  std::optional<Stairs> stairs =
      build_stairs(data, feature, rows, scores.columns(), [&](std::size_t first, std::size_t last) {
        return (climbed[last + 1] - climbed[first]) * kMostStairs > climbed.back();
      });
  if (!stairs) return std::nullopt;
  Tree& tree = stairs->tree;
  for (std::size_t bin = 0; bin < rows.size(); ++bin) {
    const std::size_t leaf = stairs->leaf_of_bin[bin];
    const double share = static_cast<double>(rows[bin]) / static_cast<double>(tree.cover[leaf]);
    for (std::size_t k = 0; k < tree.width; ++k)
      tree.values[leaf * tree.width + k] += share * scores(bin, k);
  }
  return std::move(tree);
}

}  // namespace sturdyboost

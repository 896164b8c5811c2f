#include "tree/grower.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/random.hpp"

namespace sturdyboost {
namespace {

/// A gain below this many cell units is rounding.
constexpr double kLeastGain = 1e-3;
/// Sparse groups dealt to a thread at a time.
constexpr std::size_t kHand = 64;

}  // namespace

TreeGrower::TreeGrower(const BinnedData& data, std::span<const double> row_weights,
                       const TreeOptions& options, const Context& context)
    : data_(data),
      options_(options),
      context_(context),
      rows_(row_weights),
      places_(context, row_weights.size()),
      builder_(data, context),
      leaves_(options.leaves),
      scratch_(context.threads()) {
  for (std::uint32_t feature = 0; feature < data.schema().features.size(); ++feature) {
    if (!data.schema().features[feature].ignored) usable_features_.push_back(feature);
  }
}

GrownTree TreeGrower::grow(const GradientPlanes& target, std::uint64_t seed) {
  const SplitSearch search(data_, options_, target);
  planes_ = target.planes;
  if (options_.min_leaf_rows > 1) planes_.push_back(nullptr);
  Leaf& root = leaves_[0];
  root.rows.sample(rows_, options_.row_fraction, mix(seed, 0), places_);
  root.depth = 0;
  root.spent.assign(data_.groups().size(), 0);
  root.seed = mix(seed, 1);
  examine(root, nullptr, search);

  GrownTree grown;
  Tree& tree = grown.tree;
  while (tree.leaves() < options_.leaves) {
    Leaf* const left = most_promising(tree.leaves());
    if (left == nullptr || !left->best) break;
    const ChosenSplit split = std::move(*left->best);
    Leaf& right = leaves_[tree.leaves()];
    tree.splits.push_back({static_cast<std::uint32_t>(left - leaves_.data()), split.rule,
                           std::max(split.gain, 0.0) / target.scale});
    divide(*left, right, split, search);
  }

  tree.width = target.planes.size();
  for (Leaf& leaf : std::span(leaves_).first(tree.leaves())) {
    std::int64_t cover = 0;
    for (const SumCell sum : std::span(leaf.totals).first(tree.width)) {
      grown.sums.push_back({pull_of(sum) / target.scale, weight_of(sum) / target.scale});
      cover += weight_of(sum);
    }
    tree.cover.push_back(std::max<std::int64_t>(cover, 1));
    release(leaf);
  }
  return grown;
}

TreeGrower::Leaf* TreeGrower::most_promising(std::size_t leaves) {
  // The root may split for no gain, since its children may then gain, as under exclusive or.
  double best_gain = leaves == 1 && options_.leaves > 2 ? -kLeastGain : kLeastGain;
  Leaf* best = nullptr;
  for (Leaf& leaf : std::span(leaves_).first(leaves)) {
    if (!leaf.best || leaf.best->gain <= best_gain) continue;
    best_gain = leaf.best->gain;
    best = &leaf;
  }
  return best;
}

void TreeGrower::divide(Leaf& left, Leaf& right, const ChosenSplit& split,
                        const SplitSearch& search) {
  right.totals.resize(split.left.size());
  std::ranges::transform(left.totals, split.left, right.totals.begin(), std::minus());
  left.totals = split.left;
  right.depth = ++left.depth;
  right.seed = mix(left.seed, 0);
  left.seed = mix(left.seed, 1);
  left.best.reset();
  right.best.reset();
  if (&right == &leaves_.back() || left.depth == options_.max_depth) return release(left);
  if (!search.can_split(left.totals) && !search.can_split(right.totals)) return release(left);

  right.spent = left.spent;
  left.rows.split(split.rule, data_.columns(), right.rows, context_);
  if (left.histogram.empty()) {
    examine(left, nullptr, search);
    examine(right, nullptr, search);
  } else if (is_smaller(left, right)) {
    std::swap(left.histogram, right.histogram);
    examine(left, &right, search);
  } else {
    examine(right, &left, search);
  }
}

void TreeGrower::examine(Leaf& built, Leaf* derived, const SplitSearch& search) {
  const std::size_t cells = (data_.histogram_cells() + 1) * planes_.size();
  if (spare_histograms_.empty()) {
    spare_histograms_.emplace_back(cells);
    histogram_bytes_ += cells * sizeof(SumCell);
  }
  built.histogram = std::move(spare_histograms_.back());
  spare_histograms_.pop_back();
  built.totals = builder_.start(built.rows, planes_, built.histogram);

  const std::array both{&built, derived};
  const auto examined = std::span(both).first(derived == nullptr ? 1 : 2);
  const std::size_t groups = data_.groups().size();
  const std::size_t dense = data_.dense_groups();
  const std::size_t tasks = std::clamp<std::size_t>(cells / 5000, 1, context_.threads());
  for (Leaf* leaf : examined) {
    leaf->is_open =
        search.can_split(leaf->totals) && (context_.team() != nullptr || leaf->rows.count() > 1);
    if (leaf->is_open) draw_features(*leaf);
    leaf->candidates.assign(tasks, {});
  }
  context_.parallel_for(tasks, [&](std::size_t task) {
    const auto examine_all = [&](std::size_t first, std::size_t end) {
      for (auto group = static_cast<std::uint32_t>(first); group < end; ++group) {
        if (built.spent[group] == 0) examine_group(group, examined, task, search);
      }
    };
    // A thread takes the dense groups that it summed. Sparse ones are dealt out, as the last are
    // spent.
    examine_all(dense * task / tasks, dense * (task + 1) / tasks);
    for (std::size_t first = dense + task * kHand; first < groups; first += tasks * kHand) {
      examine_all(first, std::min(first + kHand, groups));
    }
  });

  for (Leaf* leaf : examined) {
    const Candidate& best = *std::ranges::min_element(leaf->candidates, &Candidate::beats);
    leaf->best = best.score < 0 ? std::nullopt : std::optional(search.complete(best, leaf->view()));
    const bool memory_is_short =
        spare_histograms_.empty() && histogram_bytes_ > options_.histogram_budget;
    if (!leaf->best || memory_is_short) release(*leaf);
  }
}

// The first leaf was summed from its rows, and any second is the rest of their parent.
void TreeGrower::examine_group(std::uint32_t group, std::span<Leaf* const> leaves, std::size_t task,
                               const SplitSearch& search) {
  Leaf& built = *leaves.front();
  builder_.finish(group, built.totals, built.histogram);
  if (leaves.size() > 1 && leaves[1]->is_open) {
    subtract_group(data_, group, planes_.size(), built.histogram, leaves[1]->histogram);
  }
  for (Leaf* leaf : leaves) {
    if (!leaf->is_open) continue;
    if (search.is_spent(group, leaf->view())) {
      leaf->spent[group] = 1;
    } else {
      search.improve(leaf->candidates[task], group, leaf->view(), scratch_[task].cells);
    }
  }
}

// Either choice gives the same sums. Workers must choose alike, and know only their own rows'
// count.
bool TreeGrower::is_smaller(const Leaf& one, const Leaf& other) const {
  if (context_.team() == nullptr) return one.rows.count() < other.rows.count();
  return weight_of(one.totals.back()) < weight_of(other.totals.back());
}

void TreeGrower::draw_features(Leaf& leaf) {
  if (options_.column_fraction >= 1) return;
  const std::size_t usable = usable_features_.size();
  const auto count =
      static_cast<std::size_t>(std::ceil(options_.column_fraction * static_cast<double>(usable)));
  leaf.drawn.assign(data_.schema().features.size(), 0);
  // Floyd's sampling without replacement.
  Random random(leaf.seed);
  for (std::size_t top = usable - count; top < usable; ++top) {
    const std::uint32_t pick = usable_features_[random.below(top + 1)];
    leaf.drawn[leaf.drawn[pick] == 0 ? pick : usable_features_[top]] = 1;
  }
}

void TreeGrower::release(Leaf& leaf) {
  if (!leaf.histogram.empty()) spare_histograms_.push_back(std::exchange(leaf.histogram, {}));
}

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "support/context.hpp"
#include "tree/gradients.hpp"
#include "tree/histogram.hpp"
#include "tree/row_set.hpp"
#include "tree/split_search.hpp"
#include "tree/tree.hpp"
#include "tree/tree_options.hpp"

namespace sturdyboost {

struct LeafSums {
  double pull = 0;
  double weight = 0;
};

/// A tree whose values are still to be set.
struct GrownTree {
  Tree tree;
  /// For each leaf and output, in the order of `Tree::values`.
  std::vector<LeafSums> sums;
};

/// Grows trees best first: the leaf whose split gains most is split next. Only the smaller child's
/// histogram is summed from rows; its sibling's is the rest of the parent's.
class TreeGrower {
 public:
  /// Rows of weight 0 take no part. All targets must have the same number of planes.
  TreeGrower(const BinnedData& data, std::span<const double> row_weights,
             const TreeOptions& options, const Context& context);

  GrownTree grow(const GradientPlanes& target, std::uint64_t seed);

 private:
  struct Leaf {
    RowSet rows;
    std::size_t depth = 0;
    std::vector<SumCell> totals;
    /// Empty once it is of no more use, or if memory is short.
    Histogram histogram;
    /// Whether it is large enough to be searched.
    bool is_open = false;
    std::optional<ChosenSplit> best;
    /// Non-zero for the groups that can no longer split it. Their sums are not kept up.
    std::vector<std::uint8_t> spent;
    std::vector<std::uint8_t> drawn;
    std::uint64_t seed = 0;
    std::vector<Candidate> candidates;

    [[nodiscard]] LeafView view() const { return {histogram.data(), totals, drawn, seed}; }
  };

  /// A thread's, on a cache line of its own.
  struct alignas(64) Scratch {
    std::vector<SumCell> cells;
  };

  [[nodiscard]] Leaf* most_promising(std::size_t leaves);
  void divide(Leaf& left, Leaf& right, const ChosenSplit& split, const SplitSearch& search);
  /// Sums `built` from its rows and, if given, takes it from `derived`. Then searches both.
  void examine(Leaf& built, Leaf* derived, const SplitSearch& search);
  void examine_group(std::uint32_t group, std::span<Leaf* const> leaves, std::size_t task,
                     const SplitSearch& search);
  [[nodiscard]] bool is_smaller(const Leaf& one, const Leaf& other) const;
  void draw_features(Leaf& leaf);
  void release(Leaf& leaf);

  const BinnedData& data_;
  TreeOptions options_;
  Context context_;
  RowSet rows_;
  RowPlaces places_;
  HistogramBuilder builder_;
  std::vector<Leaf> leaves_;
  std::vector<Scratch> scratch_;
  std::vector<const SumCell*> planes_;
  std::vector<Histogram> spare_histograms_;
  std::size_t histogram_bytes_ = 0;
  std::vector<std::uint32_t> usable_features_;
};

}  // namespace sturdyboost

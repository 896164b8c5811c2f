#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "tree/gradients.hpp"
#include "tree/group_sums.hpp"
#include "tree/tree.hpp"
#include "tree/tree_options.hpp"

namespace sturdyboost {

/// A leaf to be split. Its histogram has a plane for each output, and then one of row counts if
/// leaves have a least size.
struct LeafView {
  const SumCell* histogram;
  std::span<const SumCell> totals;
  /// Non-zero for the features that were drawn for this leaf; empty for all.
  std::span<const std::uint8_t> drawn;
  std::uint64_t seed;
};

/// The best split found so far. Threads keep one each, on cache lines of their own.
struct alignas(64) Candidate {
  /// Both sides' scores together; negative if there is no split.
  float score = -1;
  std::uint32_t group = 0;
  std::uint32_t lane = 0;
  Rule rule;
  /// What its categories cost. The score is net of this.
  float charge = 0;

  /// A tie goes to the lower feature.
  [[nodiscard]] bool loses_to(float other_score, std::uint32_t feature) const {
    return other_score > score || (other_score == score && feature < rule.feature);
  }
  [[nodiscard]] bool beats(const Candidate& other) const {
    return other.loses_to(score, rule.feature);
  }
};

struct ChosenSplit {
  Rule rule;
  /// In cell units, and net of any charge for categories.
  double gain = 0;
  /// Each plane's total on the left.
  std::vector<SumCell> left;
};

/// Finds the best split of a leaf from its histogram.
class SplitSearch {
 public:
  SplitSearch(const BinnedData& data, const TreeOptions& options, const GradientPlanes& target);

  /// Whether a leaf with these totals is large enough for two.
  [[nodiscard]] bool can_split(std::span<const SumCell> totals) const;

  /// Whether the group has too little weight outside its usual bins for any split of this leaf, and
  /// so of any part of it.
  [[nodiscard]] bool is_spent(std::uint32_t group, const LeafView& leaf) const;

  /// Replaces `best` if one of the group's features has a better split.
  void improve(Candidate& best, std::uint32_t group, const LeafView& leaf,
               std::vector<SumCell>& scratch) const;

  /// Works out the winning candidate exactly, and routes the values that the leaf has not seen.
  [[nodiscard]] ChosenSplit complete(const Candidate& candidate, const LeafView& leaf) const;

 private:
  const BinnedData& data_;
  SplitLimits limits_;
};

}  // namespace sturdyboost

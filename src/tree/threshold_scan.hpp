#pragma once

#include <array>
#include <cstddef>

#include "support/simd.hpp"
#include "tree/group_sums.hpp"

namespace sturdyboost {

/// The score of every threshold of a group's eight features, worked out side by side.
class ThresholdScan {
 public:
  ThresholdScan(const GroupSums& sums, const SplitLimits& limits, bool missing_left);

  /// The score with bins up to `last_left` on the left; negative if that breaks a limit.
  [[nodiscard]] float score(std::size_t lane, std::size_t last_left) const {
    return scores_[last_left][LaneSums::place(lane)];
  }
  [[nodiscard]] float best_score(std::size_t lane) const { return best_[LaneSums::place(lane)]; }
  /// The lowest bin that reaches `best_score`.
  [[nodiscard]] std::size_t best_bin(std::size_t lane) const;

 private:
  alignas(32) std::array<simd::Floats, kValueBins + 1> scores_;
  simd::Floats best_;
};

}  // namespace sturdyboost

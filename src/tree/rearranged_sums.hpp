#pragma once

// Splits that are not at a feature's best threshold become such, once its bins are rearranged. So
// one scan scores them all.

#include <array>
#include <cstddef>
#include <vector>

#include "tree/group_sums.hpp"

namespace sturdyboost {

/// Each lane's categories in order of their mean pull, of the output in which they differ most. For
/// one output, the best of all divisions is a cut in that order (Fisher 1958). Missing values count
/// as a category.
class OrderedCategories {
 public:
  /// `lanes` has a bit for each lane to be ordered. The result lives in `scratch`.
  OrderedCategories(const GroupSums& sums, unsigned lanes, const SplitLimits& limits,
                    std::vector<SumCell>& scratch);

  /// Bin i holds the i-th category, counting from 1.
  [[nodiscard]] const GroupSums& sums() const { return sums_; }
  /// The bins of the categories that the leaf has.
  [[nodiscard]] std::span<const Bin> order(std::size_t lane) const {
    return std::span(orders_[lane]).first(counts_[lane]);
  }

 private:
  GroupSums sums_;
  std::array<std::size_t, kLanes> counts_{};
  std::array<std::array<Bin, kValueBins + 1>, kLanes> orders_;
};

/// Each lane cut at the bin where the weight from the left first passes a share of the whole.
class QuantileCuts {
 public:
  /// The result lives in `scratch`.
  QuantileCuts(const GroupSums& sums, const std::array<float, kLanes>& shares, std::size_t outputs,
               std::vector<SumCell>& scratch);

  /// Bin 1 holds all the values up to the cut.
  [[nodiscard]] const GroupSums& sums() const { return sums_; }
  [[nodiscard]] Bin last_left(std::size_t lane) const {
    return static_cast<Bin>(last_left_[LaneSums::place(lane)]);
  }

 private:
  GroupSums sums_;
  simd::Ints last_left_;
};

}  // namespace sturdyboost

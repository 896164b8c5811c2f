#pragma once

#include <sturdyboost/table.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "support/math.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {

/// A numeric feature as a linear model sees it: cut off at both ends, so that one wild value cannot
/// outvote the rest, and measured from an origin, at which missing values lie too.
struct Ramp {
  std::uint32_t feature = 0;
  double low = 0;
  double high = 0;
  double origin = 0;
  /// Comparable with a split's. Model files keep only each feature's total.
  double gain = 0;

  [[nodiscard]] STURDYBOOST_INLINE double at(double value) const {
    return std::isnan(value) ? 0 : math::min(math::max(value, low), high) - origin;
  }
};

/// A linear model with no intercept.
struct Slopes {
  std::vector<Ramp> ramps;
  /// For each ramp, a weight for each output.
  std::vector<double> weights;

  [[nodiscard]] bool empty() const { return ramps.empty(); }
  void append(const Slopes& more);

  /// Adds to the scores from `first_row` on. `columns` has one for each feature.
  void add(std::span<const Column* const> columns, Scores& scores, std::size_t first_row,
           const Context& context) const;
};

/// The column itself if it is measured. Strings must be blank or spell numbers.
Column as_numbers(const Column& column);

}  // namespace sturdyboost

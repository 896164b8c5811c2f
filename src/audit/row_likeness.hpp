#pragma once

#include <span>
#include <vector>

#include "audit/sources.hpp"

namespace sturdyboost {

/// Rows that are handed to a clerk look like any others. Those that share a real trait differ in
/// other columns too, and there a model that never saw them would only be guessing.
class RowLikeness {
 public:
  RowLikeness(std::span<const PossibleSource> columns, const RowSample& sample);

  /// Whether the rows whose `values` of `column` are in the stretch differ in many other columns.
  [[nodiscard]] bool stands_apart(const Column& column, std::span<const double> values,
                                  Stretch stretch) const;

 private:
  struct Halves {
    const Column* column;
    /// Whether each sampled row is in the lower half of the column's values.
    std::vector<bool> is_low = {};
  };

  std::vector<Halves> halves_;
};

}  // namespace sturdyboost

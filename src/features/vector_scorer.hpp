#pragma once

#include <sturdyboost/table.hpp>

#include <utility>
#include <vector>

#include "linear/ridge_descent.hpp"
#include "model/slopes.hpp"

namespace sturdyboost {

/// A linear model on the entries of a vector.
struct VectorScorer {
  /// Its features are the entries.
  Slopes slopes;
  std::vector<double> offsets;

  /// Also gives each row's scores from the model that did not see it.
  static std::pair<VectorScorer, Scores> fit(const Column& vectors, const FoldedRows& rows,
                                             const Context& context);
  [[nodiscard]] Scores score(const Column& vectors, const Context& context) const;
};

}  // namespace sturdyboost

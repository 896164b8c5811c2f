#pragma once

#include <span>
#include <vector>

#include "linear/ridge_descent.hpp"
#include "model/slopes.hpp"

namespace sturdyboost {

/// A cross-fitted logistic regression on numeric columns.
struct NumberFit {
  /// The mean of the folds' models. The gains sum to 1, or are all 0.
  Slopes slopes;
  std::vector<double> offsets;
  /// Each row's scores from the model that did not see it.
  Scores held_out;
};

/// `columns` has one for each feature, or null to leave it out. A team's workers all fit the same
/// sample, and each scores its own rows.
NumberFit fit_numbers(std::span<const Column* const> columns, const FoldedRows& rows,
                      const Context& context);

}  // namespace sturdyboost

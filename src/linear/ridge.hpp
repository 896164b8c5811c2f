#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstddef>
#include <vector>

#include "linear/ridge_descent.hpp"
#include "select/folds.hpp"

namespace sturdyboost {

/// A logistic regression for each fold.
struct Ridge {
  std::size_t outputs = 1;
  /// Terms by lanes, and each lane's intercept.
  Lanes weights;
  std::vector<double> offsets;

  [[nodiscard]] std::size_t folds() const { return offsets.size() / outputs; }
  /// The mean of the folds' models: terms by outputs, and each output's intercept.
  [[nodiscard]] Matrix mean_weights() const;
  [[nodiscard]] std::vector<double> mean_offsets() const;
  /// Each row's scores from the model that did not see it.
  [[nodiscard]] Scores held_out(const Design& design, const FoldedRows& rows,
                                const Context& context) const;
};

/// The problem's training rows.
FoldedRows folded_rows(const Problem& problem, const Folds& folds);

/// Lowers the penalty for as long as the held-out loss clearly gains, and scales the scores so that
/// they are the log-odds of the labels. Of very many rows and classes it uses a sample of the rows.
Ridge fit_ridge(const Design& design, const FoldedRows& rows, const Context& context);

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/matrix.hpp>

#include <limits>
#include <optional>
#include <vector>

#include "select/label_likelihood.hpp"
#include "select/losses.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

/// The log loss of a problem's labels, and its derivatives with respect to the scores.
class LogLoss {
 public:
  /// `noise`, unless empty, holds the chance that each true class (row) gets each label (column).
  /// Scores are then for the true class, and a row pulls towards its posterior class rather than
  /// its label. `response_limit` bounds a row's pull over its curvature.
  LogLoss(const Problem& problem, const Matrix& noise,
          double response_limit = std::numeric_limits<double>::infinity());

  /// The log-odds of the classes' shares.
  static std::vector<double> prior_scores(const Problem& problem, const Context& context);

  [[nodiscard]] double mean(const Scorer& scorer, const Scores& scores) const {
    return label_likelihood_ ? scorer.log_loss(scores, *label_likelihood_)
                             : scorer.log_loss(scores);
  }

  /// Writes a block as `Gradients::Fill` does. Under noise the curvature is that of clean labels,
  /// which bounds the true one and is never negative.
  void differentiate(const Scores& scores, RowRange block, double* pulls, double* weights) const;

 private:
  void write_targets(RowRange block, const double* chances, double* out) const;

  std::span<const std::int32_t> labels_;
  std::size_t classes_;
  std::optional<LabelLikelihood> label_likelihood_;
  double response_limit_;
};

}  // namespace sturdyboost

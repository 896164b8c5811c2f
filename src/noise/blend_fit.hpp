#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "noise/blend_prior.hpp"
#include "noise/evidence.hpp"
#include "support/bfgs.hpp"

namespace sturdyboost {

/// What the labels imply under one noise matrix and one blend.
struct Tally {
  /// The expected weight of each true class (row) and given label (column), of unverified rows.
  Matrix counts;
  /// The expected share of wrong labels, and its standard deviation.
  double rate = 0;
  double rate_deviation = 0;
};

/// Fits the blend under one noise matrix after another, each fit starting from the last.
///
/// A row's true class has the chances p = softmax(blend), and its label the chances pT.
class BlendFit {
 public:
  /// The evidence must outlive this.
  explicit BlendFit(const Evidence& evidence);

  /// Returns the log-likelihood of the labels plus the log prior of the best blend.
  double refit(const Matrix& noise);

  /// The blend to predict with, once the noise is settled.
  Blend settle(const Matrix& noise);
  [[nodiscard]] Tally tally(const Matrix& noise) const;

 private:
  [[nodiscard]] double cost(const Matrix& noise, std::span<const double> point,
                            std::span<double> gradient) const;

  const Evidence* evidence_;
  BlendPrior prior_;
  Bfgs minimiser_;
};

}  // namespace sturdyboost

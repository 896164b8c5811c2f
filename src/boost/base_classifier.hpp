#pragma once

#include "support/math.hpp"
#include "tree/tree.hpp"

namespace sturdyboost {

/// A tree, and how it does under the distribution that it was fitted to.
struct BaseClassifier {
  /// One with less error is perfect, and is given the votes of one with this much.
  static constexpr double kLeastError = 1e-10;
  Tree tree;
  /// The share of the distribution that its votes get wrong.
  double error = 0;
  /// How far it beats guessing: 1 - 2 `error` for two classes.
  double edge = 0;
  /// Whether it takes values between -1 and 1, so that no formula in the error gives its votes.
  bool is_real_valued = false;

  /// A smaller edge is the rounding of the weights.
  [[nodiscard]] bool has_edge() const { return edge > 1e-8; }
  [[nodiscard]] bool is_perfect() const { return error < kLeastError; }
  /// Of being right.
  [[nodiscard]] double log_odds() const {
    const double wrong = math::max(error, kLeastError);
    return math::log((1 - wrong) / wrong);
  }
};

}  // namespace sturdyboost

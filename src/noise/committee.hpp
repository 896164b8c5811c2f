#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "boost/newton_booster.hpp"
#include "noise/cross_fit.hpp"

namespace sturdyboost {

/// Limits that the user may put on the default method's effort.
struct SturdyOptions {
  std::optional<std::size_t> rounds = std::nullopt;
  std::optional<std::size_t> leaves = std::nullopt;
  std::optional<std::size_t> folds = std::nullopt;
  std::optional<double> learning_rate = std::nullopt;
};

/// The boosters that the default method cross-fits and blends.
struct Committee {
  std::vector<NewtonOptions> members;
  std::size_t folds = 5;
  RoundLimits limits = {};
  bool has_linear_member = false;

  /// `noise` is as for `LogLoss`.
  [[nodiscard]] std::vector<BoosterMaker> makers(const Matrix& noise) const;
};

/// Small tables get several unlike boosters, since there variance is the enemy and time is cheap.
/// Large ones get one, with longer steps. `effort` scales the time allowed.
Committee choose_committee(const Problem& problem, const SturdyOptions& options, double effort,
                           const Context& context);

}  // namespace sturdyboost

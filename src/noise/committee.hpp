#pragma once

#include <cstddef>
#include <functional>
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

/// Cross-fits one kind of model.
using Member = std::function<CrossFit(const Problem&, const Folds&, const Context&)>;

/// The models that the default method cross-fits and blends.
struct Committee {
  std::vector<NewtonOptions> boosters;
  std::size_t folds = 5;
  RoundLimits limits = {};
  /// Whether a linear model and then the classes' profiles follow the boosters of trees.
  bool has_simple_members = false;

  /// `noise` is as for `LogLoss`.
  [[nodiscard]] std::vector<Member> under(const Matrix& noise) const;
};

/// Small tables get several unlike boosters, since there variance is the enemy and time is cheap.
/// Large ones get one, with longer steps. `effort` scales the time allowed.
Committee choose_committee(const Problem& problem, const SturdyOptions& options, double effort,
                           const Context& context);

}  // namespace sturdyboost

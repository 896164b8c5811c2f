#pragma once

#include <functional>
#include <memory>

#include "boost/booster.hpp"
#include "select/folds.hpp"

namespace sturdyboost {

using BoosterMaker = std::function<std::unique_ptr<Booster>(const Problem&, const Context&)>;

struct CrossFit {
  /// The mean of the folds' models.
  Ensemble ensemble;
  /// Each row's scores from the one model that did not see it.
  Scores held_out;
  /// The log loss of the given labels under those scores.
  double loss = 0;
  /// Whether that loss was still falling when the rounds ran out.
  bool was_cut_short = false;
};

/// Boosts a model for each fold, all in step, and keeps the rounds with the least held-out loss.
CrossFit cross_fit(const Problem& problem, const Folds& folds, const BoosterMaker& make,
                   const RoundLimits& limits, const Context& context);

}  // namespace sturdyboost

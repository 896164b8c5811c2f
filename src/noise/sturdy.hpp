#pragma once

// The default method. docs/default-method.md explains it and what it assumes.

#include "noise/committee.hpp"
#include "noise/noise_model.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

/// Each row's log-odds of the true class, from models that never saw it.
struct Opinions {
  /// Those that predict the labels best.
  Scores best;
  /// Those that lean on a model too stiff to learn the mistakes of a whole region.
  Scores plainer;
};

struct SturdyFit {
  BoosterFit boosted;
  Opinions held_out;
  NoiseModel noise;
};

/// Estimates the noise matrix from a pilot committee's held-out scores, cross-fits a committee on
/// the noise-aware loss, and blends it into the log-odds of the true class.
SturdyFit fit_sturdy(const Problem& given, const SturdyOptions& options, const Context& context);

/// One booster's held-out scores of the true class, and the noise that they show.
struct Glance {
  Scores held_out;
  NoiseModel noise;
};
Glance glance_at(const Problem& problem, const SturdyOptions& options, const Context& context);

/// The pilot's estimate alone.
Matrix estimate_noise_matrix(const Problem& problem, const SturdyOptions& options,
                             const Context& context);

}  // namespace sturdyboost

#include "noise/sturdy.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "noise/cross_fit.hpp"
#include "noise/judgement.hpp"
#include "select/subproblem.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kPilotRows = 20'000;

/// A cross-fitted committee, and what its held-out scores say of the noise.
struct Stage {
  std::vector<Ensemble> models;
  std::vector<Scores> held_out;
  NoiseModel noise;
  bool ran_out_of_rounds = false;
};

Stage run_stage(const Problem& problem, const Committee& committee, const Matrix& assumed_noise,
                const NoiseFacts& facts, const Context& context) {
  Stage stage;
  Problem own = problem;
  const std::vector<BoosterMaker> makers = committee.makers(assumed_noise);
  for (const BoosterMaker& make : makers) {
    // Folds of its own make each member's held-out errors less like the others'.
    own.seed = mix(own.seed, assumed_noise.rows());
    const Folds folds(own, committee.folds, context);
    if (folds.count() < 2) {
      throw InputError(
          "the default method needs rows to hold out, but all of them are one group, one moment "
          "or copies of one record; give more, or choose another method");
    }
    CrossFit fit = cross_fit(own, folds, make, committee.limits,
                             context.portion(1 / static_cast<double>(makers.size())));
    stage.ran_out_of_rounds =
        stage.ran_out_of_rounds || fit.ensemble.rounds() == committee.limits.rounds;
    stage.models.push_back(std::move(fit.ensemble));
    stage.held_out.push_back(std::move(fit.held_out));
  }
  stage.noise = estimate_noise(Evidence(problem, stage.held_out, context), facts, context);
  return stage;
}

/// Below this rate the noise-aware loss is as good as the plain one.
bool is_noisy(const NoiseModel& noise) { return noise.rate > 0.02; }

/// Whether, of many classes, some are confused much more often than others.
bool has_confusions(const Matrix& noise) {
  const Mistake worst = most_common_mistake(noise);
  return noise.rows() > 2 && worst.chance > worst.mean_of_others + 0.05;
}

Stage run_pilot(const Subproblem& sample, const SturdyOptions& options, const NoiseFacts& facts) {
  const Context& context = sample.context();
  const Committee committee =
      choose_committee(sample.problem(), options, sample.is_whole() ? 1 : 0.4, context);
  Stage stage = run_stage(sample.problem(), committee, {}, facts, context.portion(0.7));
  if (!has_confusions(stage.noise.matrix)) return stage;
  // Boosters learn confusions between classes as if they were real, which hides part of them.
  return run_stage(sample.problem(), committee, stage.noise.matrix, facts, context.portion(0.3));
}

Ensemble blended(std::vector<Ensemble> models, const Blend& blend) {
  for (std::size_t m = 0; m < models.size(); ++m) {
    models[m].scale(blend.weights[m]);
    for (Tree& tree : models[m].trees) {
      for (Split& split : tree.splits) split.gain *= blend.weights[m];
      // Digits past these say nothing, and would treble the size of the model file.
      for (double& value : tree.values) value = std::round(value * 1e6) / 1e6 + 0.0;
    }
  }
  Ensemble sum = interleave(std::move(models));
  std::ranges::transform(sum.base, blend.offsets, sum.base.begin(), std::plus());
  return sum;
}

}  // namespace

Matrix estimate_noise_matrix(const Problem& problem, const SturdyOptions& options,
                             const Context& context) {
  const NoiseFacts facts(problem, false, context);
  if (!facts.matrix.empty()) return facts.matrix;
  return run_pilot(Subproblem(problem, kPilotRows, context), options, facts).noise.matrix;
}

Boosted fit_sturdy(const Problem& problem, const SturdyOptions& options, const Context& context) {
  const NoiseFacts facts(problem, false, context);
  constexpr double kPilotShare = 0.3;
  const Subproblem sample(problem, kPilotRows,
                          context.portion(kPilotShare, "estimating the noise"));
  Stage stage = run_pilot(sample, options, facts);
  if (is_noisy(stage.noise) || !sample.is_whole()) {
    stage = run_stage(problem, choose_committee(problem, options, 1, context),
                      is_noisy(stage.noise) ? stage.noise.matrix : Matrix(), facts,
                      context.portion(1 - kPilotShare));
  }

  Boosted fit{blended(std::move(stage.models), stage.noise.blend),
              stage.noise.blend.of(stage.held_out), true};
  fit.audit = judge_labels(problem, fit.scores, stage.noise, facts, context);
  if (std::ranges::count(problem.weights, 0.0) > 0) {
    fit.scores = Scores(problem.rows(), fit.ensemble.base);
    add_trees(fit.ensemble.trees, problem.data->columns(), fit.scores, context);
  }
  fit.caution = stage.noise.caution;
  fit.noise_matrix = stage.noise.matrix;
  fit.summary.status = stage.ran_out_of_rounds ? Status::kMaxRounds : Status::kEarlyStopped;
  fit.summary.notes = facts.notes;
  fit.summary.figures = {{"noise_rate", fit.audit->noise_rate},
                         {"noise_rate_low", fit.audit->noise_rate_interval[0]},
                         {"noise_rate_high", fit.audit->noise_rate_interval[1]}};
  return fit;
}

}  // namespace sturdyboost

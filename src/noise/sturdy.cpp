#include "noise/sturdy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/scoring.hpp"
#include "noise/class_profiles.hpp"
#include "noise/cross_fit.hpp"
#include "noise/linear_members.hpp"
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
  std::size_t members_cut_short = 0;
  bool has_all_members = false;
};

/// A stage that has only the linear members so far. `sample` is null for all the rows.
Stage seated(std::span<const CrossFit> fits, const Subproblem* sample = nullptr) {
  Stage stage;
  for (const CrossFit& fit : fits) {
    stage.models.push_back(fit.ensemble);
    stage.held_out.push_back(sample == nullptr || sample->is_whole()
                                 ? fit.held_out.copy()
                                 : sample_scores(fit.held_out, sample->sample()));
  }
  return stage;
}

/// Fits a committee's members in turn, under an assumed noise, beside any that are seated already.
class StageFitter {
 public:
  StageFitter(const Problem& problem, const Committee& committee, const Matrix& assumed_noise,
              const NoiseFacts& facts, Stage seated = {})
      : problem_(problem),
        committee_(committee),
        facts_(facts),
        members_(committee.under(assumed_noise)),
        seed_step_(assumed_noise.rows()),
        stage_(std::move(seated)) {}

  /// Goes on until it has fitted `count` members, or all.
  void fit(const Context& context, std::size_t count = SIZE_MAX) {
    count = std::min(count, members_.size());
    if (count == fitted_ && fitted_ > 0) return;
    for (const auto due = static_cast<double>(count - fitted_); fitted_ < count; ++fitted_)
      fit_next(context.portion(1 / due));
    Evidence evidence(problem_, stage_.held_out, context);
    if (committee_.boosters.empty()) evidence.allow_for_linear_scores();
    stage_.noise = estimate_noise(evidence, facts_, context);
    stage_.has_all_members = count == members_.size();
  }

  [[nodiscard]] std::size_t fitted() const { return fitted_; }
  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] Stage take() { return std::move(stage_); }

 private:
  void fit_next(const Context& context) {
    // Folds of its own make each member's held-out errors less like the others'.
    Problem own = problem_;
    own.seed = seed_ = mix(seed_, seed_step_);
    CrossFit fit =
        members_[fitted_](own, Folds::at_least_two(own, committee_.folds, context), context);
    stage_.members_cut_short += fit.was_cut_short ? 1 : 0;
    stage_.models.push_back(std::move(fit.ensemble));
    stage_.held_out.push_back(std::move(fit.held_out));
  }

  const Problem& problem_;
  const Committee& committee_;
  const NoiseFacts& facts_;
  std::vector<Member> members_;
  std::uint64_t seed_ = problem_.seed;
  std::uint64_t seed_step_;
  std::size_t fitted_ = 0;
  Stage stage_;
};

/// Below this rate the noise-aware loss is as good as the plain one.
constexpr double kHarmlessRate = 0.02;

bool is_noisy(const NoiseModel& noise) { return noise.rate > kHarmlessRate; }

/// Whether, of many classes, some are confused much more often than others.
bool has_confusions(const Matrix& noise) {
  const Mistake worst = most_common_mistake(noise);
  return noise.rows() > 2 && worst.chance > worst.mean_of_others + 0.05;
}

/// The pilot of clean labels is the final model. Any other only guides the next fit, so it ends
/// with its first members if they leave no doubt that there is noise.
Stage run_pilot(const Subproblem& sample, const SturdyOptions& options, const NoiseFacts& facts,
                std::span<const CrossFit> linear = {}) {
  constexpr std::size_t kFirstMembers = 2;
  const Context& context = sample.context();
  const Committee committee =
      choose_committee(sample.problem(), options, sample.is_whole() ? 1 : 0.4, context);
  StageFitter plain(sample.problem(), committee, {}, facts, seated(linear, &sample));
  plain.fit(context.portion(0.4), kFirstMembers);
  if (plain.stage().noise.interval[0] <= kHarmlessRate) plain.fit(context.portion(0.3));
  if (!has_confusions(plain.stage().noise.matrix)) return plain.take();
  // Boosters learn confusions between classes as if they were real, which hides part of them.
  StageFitter aware(sample.problem(), committee, plain.stage().noise.matrix, facts,
                    seated(linear, &sample));
  aware.fit(context.portion(0.3), plain.fitted());
  return aware.take();
}

Stage final_stage(const Problem& problem, const Committee& committee,
                  std::span<const CrossFit> linear, const SturdyOptions& options,
                  const NoiseFacts& facts, const Context& context) {
  constexpr double kPilotShare = 0.3;
  Matrix assumed;
  if (!committee.boosters.empty()) {
    const Subproblem sample(problem, kPilotRows,
                            context.portion(kPilotShare, "estimating the noise"));
    Stage pilot = run_pilot(sample, options, facts, linear);
    if (!is_noisy(pilot.noise) && pilot.has_all_members && sample.is_whole()) return pilot;
    if (is_noisy(pilot.noise)) assumed = pilot.noise.matrix;
  }
  StageFitter refit(problem, committee, assumed, facts, seated(linear));
  refit.fit(context.portion(1 - kPilotShare));
  return refit.take();
}

Ensemble blended(std::vector<Ensemble> models, const Blend& blend) {
  for (std::size_t m = 0; m < models.size(); ++m) {
    models[m].scale(blend.weights[m]);
    for (Ramp& ramp : models[m].slopes.ramps) ramp.gain *= blend.weights[m];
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

// The model goes by the order of values alone, but a value far outside its class's usual range is
// a reason to doubt a label.
Opinions opinions_of(const Stage& stage, const Problem& problem, const Committee& committee,
                     const Context& context) {
  // Where most errors are proven flips, the best predictor of the labels finds them best.
  const double share = stage.noise.interval[0] > 0 ? 0.15 : 0.3;
  std::array<Scores, 2> both{stage.noise.blend.of(stage.held_out), {}};
  if (!committee.has_simple_members)
    return {std::move(both[0]), stage.noise.blend.of(stage.held_out)};
  const Folds folds(problem, committee.folds, context);
  both[1] = cross_fit_profiles(problem, folds, NumberScale::kValues, context).held_out;
  Scores plainer = leaning_on_second(Evidence(problem, both, context), share).of(both);
  return {std::move(both[0]), std::move(plainer)};
}

}  // namespace

Glance glance_at(const Problem& problem, const SturdyOptions& options, const Context& context) {
  const NoiseFacts facts(problem, false, context);
  Committee committee = choose_committee(problem, options, 0.4, context);
  // The simple members stay: trees give all sure rows one score, so flips there pass for a shift.
  committee.boosters.resize(1);
  StageFitter plain(problem, committee, {}, facts);
  plain.fit(context);
  Stage stage = plain.take();
  return {stage.noise.blend.of(stage.held_out), std::move(stage.noise)};
}

Matrix estimate_noise_matrix(const Problem& problem, const SturdyOptions& options,
                             const Context& context) {
  NoiseFacts facts(problem, false, context);
  if (!facts.matrix.empty()) return facts.matrix;
  facts.is_binding = true;
  const ProblemWithRecords known(problem, context);
  return run_pilot(Subproblem(known.problem(), kPilotRows, context), options, facts).noise.matrix;
}

SturdyFit fit_sturdy(const Problem& given, const SturdyOptions& options, const Context& context) {
  const ProblemWithRecords known(given, context);
  const Problem& problem = known.problem();
  const NoiseFacts facts(problem, false, context);
  const LinearMembers linear = fit_linear_members(problem, options, context.portion(0));
  const Committee committee =
      linear.needs_trees ? choose_committee(problem, options, 1, context) : Committee();
  Stage stage = final_stage(problem, committee, linear.fits, options, facts, context);

  const bool was_cut_short = 2 * stage.members_cut_short > stage.models.size() - linear.fits.size();
  SturdyFit fit{{blended(std::move(stage.models), stage.noise.blend), {}, true},
                opinions_of(stage, problem, committee, context.portion(0)),
                stage.noise};
  if (std::ranges::count(problem.weights, 0.0) > 0) {
    fit.boosted.scores =
        starting_scores(fit.boosted.ensemble, ScoredRows::of(*problem.data), context);
    add_trees(fit.boosted.ensemble.trees, problem.data->columns(), fit.boosted.scores, context);
  } else {
    fit.boosted.scores = fit.noise.blend.of(stage.held_out);
  }
  fit.boosted.noise_matrix = fit.noise.matrix;
  fit.boosted.summary.status = was_cut_short ? Status::kMaxRounds : Status::kEarlyStopped;
  fit.boosted.summary.notes = facts.notes;
  return fit;
}

}  // namespace sturdyboost

#include "noise/sturdy.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "noise/class_profiles.hpp"
#include "noise/cross_fit.hpp"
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

/// Fits a committee's members in turn, under an assumed noise.
class StageFitter {
 public:
  StageFitter(const Problem& problem, const Committee& committee, const Matrix& assumed_noise,
              const NoiseFacts& facts)
      : problem_(problem),
        committee_(committee),
        facts_(facts),
        members_(committee.under(assumed_noise)),
        seed_step_(assumed_noise.rows()) {}

  /// Goes on until the stage has `count` members, or all.
  void fit(const Context& context, std::size_t count = SIZE_MAX) {
    count = std::min(count, members_.size());
    if (count == stage_.models.size()) return;
    const Context each = context.portion(1 / static_cast<double>(count - stage_.models.size()));
    while (stage_.models.size() < count) fit_next(each);
    stage_.noise = estimate_noise(Evidence(problem_, stage_.held_out, context), facts_, context);
    stage_.has_all_members = count == members_.size();
  }

  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] Stage take() { return std::move(stage_); }

 private:
  void fit_next(const Context& context) {
    // Folds of its own make each member's held-out errors less like the others'.
    Problem own = problem_;
    own.seed = seed_ = mix(seed_, seed_step_);
    const Folds folds(own, committee_.folds, context);
    if (folds.count() < 2) {
      throw InputError(
          "the default method needs rows to hold out, but all of them are one group, one moment "
          "or copies of one record; give more, or choose another method");
    }
    CrossFit fit = members_[stage_.models.size()](own, folds, context);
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
Stage run_pilot(const Subproblem& sample, const SturdyOptions& options, const NoiseFacts& facts) {
  constexpr std::size_t kFirstMembers = 2;
  const Context& context = sample.context();
  const Committee committee =
      choose_committee(sample.problem(), options, sample.is_whole() ? 1 : 0.4, context);
  StageFitter plain(sample.problem(), committee, {}, facts);
  plain.fit(context.portion(0.4), kFirstMembers);
  if (plain.stage().noise.interval[0] <= kHarmlessRate) plain.fit(context.portion(0.3));
  if (!has_confusions(plain.stage().noise.matrix)) return plain.take();
  // Boosters learn confusions between classes as if they were real, which hides part of them.
  StageFitter aware(sample.problem(), committee, plain.stage().noise.matrix, facts);
  aware.fit(context.portion(0.3), plain.stage().models.size());
  return aware.take();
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
  const Committee committee = choose_committee(problem, options, 0.4, context);
  StageFitter plain(problem, committee, {}, facts);
  plain.fit(context, 1);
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
  constexpr double kPilotShare = 0.3;
  const Subproblem sample(problem, kPilotRows,
                          context.portion(kPilotShare, "estimating the noise"));
  Stage stage = run_pilot(sample, options, facts);
  const Committee committee = choose_committee(problem, options, 1, context);
  if (is_noisy(stage.noise) || !stage.has_all_members || !sample.is_whole()) {
    const Matrix assumed = is_noisy(stage.noise) ? stage.noise.matrix : Matrix();
    StageFitter refit(problem, committee, assumed, facts);
    refit.fit(context.portion(1 - kPilotShare));
    stage = refit.take();
  }

  const bool was_cut_short = 2 * stage.members_cut_short > stage.models.size();
  SturdyFit fit{{blended(std::move(stage.models), stage.noise.blend), {}, true},
                opinions_of(stage, problem, committee, context.portion(0)),
                stage.noise};
  if (std::ranges::count(problem.weights, 0.0) > 0) {
    fit.boosted.scores = Scores(problem.rows(), fit.boosted.ensemble.base);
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

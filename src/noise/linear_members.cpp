#include "noise/linear_members.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "linear/number_fit.hpp"
#include "linear/ridge.hpp"
#include "model/scoring.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

/// From about so many numeric columns on, each says too little for trees to find them all.
constexpr std::size_t kManyNumbers = 200;

/// How much of the labels' loss some held-out scores take away.
struct Gain {
  Gain(const Problem& problem, const Scores& held_out, const Context& context) {
    const std::vector<double> weights = capped_weights(problem.weights, context);
    const Scorer scorer(problem.labels, weights, context);
    loss = scorer.log_loss(held_out);
    fall = scorer.log_loss(Scores(problem.rows(), LogLoss::prior_scores(problem, context))) - loss;
    // As much as the splits of five folds' trees would report for that fall.
    in_splits = 50 * scorer.total_weight() * std::max(fall, 1e-9);
  }

  double loss, fall, in_splits;
};

CrossFit member_from(Ensemble ensemble, Scores held_out, const Gain& gain) {
  for (Ramp& ramp : ensemble.slopes.ramps) ramp.gain *= gain.in_splits;
  ensemble.end_round();
  return {std::move(ensemble), std::move(held_out), gain.loss};
}

/// The summary's scores as they are. They were held out when they were made.
CrossFit opinion_at(std::size_t first, const Problem& problem, const Context& context) {
  constexpr double kSurest = 1e3;
  const std::size_t outputs = problem.outputs();
  Ensemble ensemble{std::vector<double>(outputs)};
  ensemble.slopes.weights.resize(outputs * outputs);
  std::vector<double> scores(problem.table().rows());
  for (std::size_t k = 0; k < outputs; ++k) {
    problem.table().columns()[first + k].read(0, scores);
    ensemble.base[k] = std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size();
    ensemble.slopes.ramps.push_back({static_cast<std::uint32_t>(first + k), -kSurest, kSurest,
                                     ensemble.base[k], 1.0 / outputs});
    ensemble.slopes.weights[k * outputs + k] = 1;
  }
  Scores held_out = starting_scores(ensemble, ScoredRows::of(*problem.data), context);
  const Gain gain(problem, held_out, context);
  return member_from(std::move(ensemble), std::move(held_out), gain);
}

/// The table's own numeric columns, and null for every other feature.
std::vector<const Column*> own_numbers(const Problem& problem) {
  const Schema& schema = problem.data->schema();
  std::vector<const Column*> columns = schema.columns_in(problem.table());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i >= schema.inputs() || !is_measured(schema.features[i].kind)) columns[i] = nullptr;
  }
  return columns;
}

/// Whether a few rounds of trees improve on the scores.
bool trees_add_to(const CrossFit& member, const Problem& problem, const SturdyOptions& options,
                  const Context& context) {
  constexpr double kWorthwhile = 0.01;
  const NewtonOptions probe{
      .tree = {.leaves = std::min<std::size_t>(8, options.leaves.value_or(SIZE_MAX)),
               .l2 = 10,
               .min_leaf_share = 0.003,
               .category_smoothing = 10,
               .category_cost = 1},
      .learning_rate = 0.2,
      .joint_trees = true};
  const BoosterMaker make = [&](const Problem& fold, const Context& part) {
    auto booster = std::make_unique<NewtonBooster>(fold, probe, part);
    booster->start_from(member.held_out);
    return booster;
  };
  Problem training = problem;
  training.validation = {};
  const CrossFit tried = cross_fit(training, Folds(problem, 3, context), make, {10, 5}, context);
  return tried.loss < (1 - kWorthwhile) * member.loss;
}

}  // namespace

LinearMembers fit_linear_members(const Problem& problem, const SturdyOptions& options,
                                 const Context& context) {
  const Schema& schema = problem.data->schema();
  LinearMembers members;
  for (const std::size_t first : schema.opinions)
    members.fits.push_back(opinion_at(first, problem, context));
  const std::size_t in_use = std::ranges::count(schema.features, false, &Feature::ignored);
  members.needs_trees = members.fits.empty() || in_use > members.fits.size() * problem.outputs();

  const std::vector<const Column*> numbers = own_numbers(problem);
  if (numbers.size() - std::ranges::count(numbers, nullptr) < kManyNumbers) return members;
  const bool is_large = RowPlaces(context, problem.rows()).total() >= 100'000;
  const Folds folds =
      Folds::at_least_two(problem, options.folds.value_or(is_large ? 4 : 5), context);
  NumberFit fit = fit_numbers(numbers, folded_rows(problem, folds), context.portion(0.7));
  Ensemble ensemble{.base = std::move(fit.offsets), .slopes = std::move(fit.slopes)};
  // Validation rows follow the training rows, and no fold's model has seen them.
  Scores held_out = fit.held_out.rows() == problem.rows()
                        ? Scores(problem.rows(), problem.outputs())
                        : starting_scores(ensemble, ScoredRows::of(*problem.data), context);
  for (std::size_t k = 0; k < held_out.outputs(); ++k)
    std::copy_n(fit.held_out[k], fit.held_out.rows(), held_out[k]);
  const Gain gain(problem, held_out, context);
  members.fits.push_back(member_from(std::move(ensemble), std::move(held_out), gain));

  // Where the plane explains little, a short trial is too little to rule trees out.
  const bool is_telling = gain.fall > 0.03 * gain.loss;
  members.needs_trees =
      !is_telling || trees_add_to(members.fits.back(), problem, options, context.portion(0.3));
  return members;
}

}  // namespace sturdyboost

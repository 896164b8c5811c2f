#include "study/tuning.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/scoring.hpp"
#include "select/cross_validation.hpp"
#include "select/losses.hpp"

namespace sturdyboost {
namespace {

/// The held-out scores at each of the rising `stops`, and then those of the whole fit.
std::vector<Scores> staged_held_out(const Problem& problem, const Folds& folds,
                                    const Trainer& trainer, std::span<const std::size_t> stops,
                                    const Context& context) {
  std::vector<Scores> held;
  for (std::size_t i = 0; i <= stops.size(); ++i)
    held.emplace_back(problem.rows(), problem.outputs());
  context.run_parts(folds.count(), problem.is_small(), [&](std::size_t fold, const Context& part) {
    const std::vector<double> weights = folds.weights_without(fold);
    const BoosterFit fit = trainer(problem.weighted(weights), part);
    Scores scores(problem.rows(), fit.ensemble.base);
    std::size_t done = 0;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      const std::size_t first = std::exchange(done, std::min(stops[i], fit.ensemble.rounds()));
      add_rounds(fit.ensemble, first, done, ScoredRows::of(*problem.data), scores, part);
      copy_fold(scores, folds, fold, held[i]);
    }
    copy_fold(fit.scores, folds, fold, held.back());
  });
  return held;
}

}  // namespace

Tuning::Tuning(const Method& method, std::vector<Settings> candidates, std::size_t folds)
    : method_(method), candidates_(std::move(candidates)), folds_(folds) {
  std::map<std::pair<Options, bool>, Run> runs;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    Options others = candidates_[i].given();
    const bool is_stage = !method.plans_ahead && others.erase("rounds") > 0;
    runs[{others, is_stage}].push_back(i);
  }
  for (auto& [shared, run] : runs) {
    if (shared.second)
      std::ranges::stable_sort(run, {},
                               [this](std::size_t i) { return candidates_[i].count("rounds"); });
    runs_.push_back(shared.second ? run : Run{run.front()});
  }
}

const Settings& Tuning::best(const Problem& problem, const Context& context) const {
  const Folds folds(problem, folds_, context);
  if (folds.count() < 2) return first();
  const Scorer scorer(problem.labels, problem.weights, context);
  std::vector<std::pair<double, std::size_t>> errors;
  context.run_parts(runs_.size(), false, [&](std::size_t index, const Context& part) {
    const Run& run = runs_[index];
    std::vector<std::size_t> stops;
    for (const std::size_t i : std::span(run).first(run.size() - 1))
      stops.push_back(candidates_[i].count("rounds"));
    const auto held =
        staged_held_out(problem, folds, method_.trainer(candidates_[run.back()]), stops, part);
    for (std::size_t i = 0; i < run.size(); ++i) errors.emplace_back(scorer.error(held[i]), run[i]);
  });
  return candidates_[std::ranges::min(errors).second];
}

}  // namespace sturdyboost

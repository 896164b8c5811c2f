#include "boost/peeling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "model/link.hpp"
#include "model/scoring.hpp"
#include "select/losses.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

/// Adds `weight` to the class that each row's `scores` favour.
void add_votes(const Scores& scores, double weight, Scores& tally, const Context& context) {
  parallel_blocks(
      context, scores.rows(), static_cast<double>(scores.outputs()), [&](RowRange block) {
        for (std::size_t row = block.begin; row < block.end; ++row) {
          std::size_t best = 0;
          for (std::size_t k = 1; k < scores.outputs(); ++k)
            best = scores[k][row] > scores[best][row] ? k : best;
          tally[best][row] += scores.outputs() > 1 || scores[0][row] > 0 ? weight : -weight;
        }
      });
}

/// Replaces the fit's scores by its rounds' votes, and returns their total.
double revote_by_accuracy(BoosterFit& fit, const Problem& problem, const Context& context) {
  const Scorer scorer(problem.labels, problem.weights, context);
  fit.scores = Scores(problem.rows(), problem.outputs());
  double total = 0;
  for (std::size_t round = 0; round < fit.ensemble.rounds(); ++round) {
    Scores alone(problem.rows(), problem.outputs());
    add_rounds(fit.ensemble, round, round + 1, ScoredRows::of(*problem.data), alone, context);
    const double accuracy = 1 - scorer.error(alone);
    add_votes(alone, accuracy, fit.scores, context);
    total += accuracy;
  }
  return total;
}

std::vector<double> peeled_weights(const Peeling& peeling, const Problem& problem,
                                   const Context& context) {
  BoosterFit fit = peeling.first(problem, context);
  double votes = peeling.votes == PeelingVotes::kByAccuracy
                     ? revote_by_accuracy(fit, problem, context)
                     : fit.ensemble.total_vote;
  std::vector<double> margins = leads(fit.scores, problem.labels, context);
  if (votes == 0) {
    votes = max_rows(context, margins.size(),
                     [margin = margins.data()](std::size_t row)
                         STURDYBOOST_INLINE { return std::abs(margin[row]); });
  }
  for (std::size_t row = 0; row < margins.size(); ++row) {
    margins[row] = margins[row] < peeling.least_margin * votes ? 0 : problem.weights[row];
  }
  return margins;
}

/// Gives back the rows of any class that has none left, and returns those classes' names.
std::vector<std::string> spare_lost_classes(std::vector<double>& weights, const Problem& problem,
                                            const Context& context) {
  const std::size_t classes = problem.classes.size();
  const auto before = class_weights(problem.labels, classes, problem.weights, context);
  const auto after = class_weights(problem.labels, classes, weights, context);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (after[problem.labels[row]] == 0) weights[row] = problem.weights[row];
  }
  std::vector<std::string> spared;
  for (std::size_t k = 0; k < classes; ++k) {
    if (before[k] > 0 && after[k] == 0) spared.push_back(in_quotes(problem.classes[k]));
  }
  return spared;
}

}  // namespace

BoosterFit peel(const Peeling& peeling, const Problem& problem, const Context& context) {
  constexpr double kFirstShare = 0.2;
  std::vector<double> weights = peeled_weights(peeling, problem, context.portion(kFirstShare));
  for (std::size_t row = 0; row < problem.verified.size(); ++row) {
    if (problem.verified[row] != 0) weights[row] = problem.weights[row];
  }
  const std::vector<std::string> spared = spare_lost_classes(weights, problem, context);

  BoosterFit fit = peeling.second(problem.weighted(weights), context.portion(1 - kFirstShare));
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] < problem.weights[row]) fit.removed_rows.push_back(row);
  }
  std::int64_t removed = std::ssize(fit.removed_rows);
  context.sum_over_team({&removed, 1});
  fit.summary.figures["rows_removed"] = static_cast<double>(removed);
  if (!spared.empty()) {
    fit.summary.notes.push_back(fmt::format(
        "Peeling would have removed every row of {}, so those were kept.", listed(spared)));
  }
  return fit;
}

}  // namespace sturdyboost

#include "boost/booster.hpp"

#include <fmt/format.h>

#include <iterator>
#include <limits>
#include <numeric>

#include "model/scoring.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

/// In two statements: if a member's nested braces are left by an exception, GCC frees them twice.
BoosterFit fit_before_any_round(const std::vector<double>& base, std::size_t rows) {
  Scores scores(rows, base);
  return {Ensemble{base}, std::move(scores)};
}

}  // namespace

Booster::Booster(const Problem& problem, const std::vector<double>& base, Context context)
    : problem_(problem),
      context_(std::move(context)),
      fit_(fit_before_any_round(base, problem.rows())) {}

BoosterFit Booster::run(const RoundLimits& limits) {
  std::optional<Scorer> scorer;
  if (!problem_.validation.empty()) scorer.emplace(problem_.labels, problem_.validation, context_);
  double best_loss = std::numeric_limits<double>::infinity();

  Meter meter(context_, limits.rounds);
  std::optional<Status> status;
  for (std::size_t round = 0; round < limits.rounds && !status; ++round) {
    status = step();
    meter.step();
    if (!scorer) continue;
    const double latest = loss(*scorer, fit_.scores);
    if (latest < best_loss) {
      best_loss = latest;
      mark();
    }
    if (fit_.ensemble.rounds() - marked_rounds_ >= limits.patience) break;
  }
  if (scorer && marked_rounds_ < fit_.ensemble.rounds()) {
    rewind();
    status = Status::kEarlyStopped;
  }
  fit_.summary.status = status.value_or(Status::kMaxRounds);
  if (status == Status::kPerfect) confirm_perfect();
  finish();
  const std::vector<double>& votes = fit_.summary.round_weights;
  fit_.ensemble.total_vote = std::accumulate(votes.begin(), votes.end(), 0.0);
  return std::move(fit_);
}

Ensemble Booster::marked() const {
  Ensemble earlier = fit_.ensemble;
  earlier.keep_rounds(marked_rounds_);
  return earlier;
}

double Booster::training_error() const {
  return Scorer(problem_.labels, problem_.weights, context_).error(fit_.scores);
}

// Weights can gather on so few rows that a tree seems faultless while it gets the others wrong.
void Booster::confirm_perfect() {
  const double error = training_error();
  if (error == 0) return;
  fit_.summary.status = Status::kStalled;
  fit_.summary.notes.push_back(
      fmt::format("Training stalled after round {} with {} of the training rows still wrong: the "
                  "last tree left "
                  "no weighted error to boost.",
                  fit_.ensemble.rounds(), percent(error)));
}

void Booster::rewind() {
  const std::size_t rounds = marked_rounds_;
  fit_.ensemble.keep_rounds(rounds);
  if (!fit_.summary.round_weights.empty()) {
    fit_.summary.round_weights.resize(rounds);
    fit_.summary.round_errors.resize(rounds);
  }
  fit_.scores = Scores(problem_.rows(), fit_.ensemble.base);
  add_gated_trees(fit_.ensemble.trees, ScoredRows::of(*problem_.data), fit_.scores, context_);
}

void Booster::add_round(std::vector<Tree> trees) {
  add_gated_trees(trees, ScoredRows::of(*problem_.data), fit_.scores, context_);
  std::ranges::move(trees, std::back_inserter(fit_.ensemble.trees));
  fit_.ensemble.end_round();
}

void Booster::add_vote(Tree tree, double weight, double error) {
  tree.scale(weight);
  // Each round's gains are shares of its own distribution, so its vote is what they count for.
  for (Split& split : tree.splits) split.gain *= weight;
  add_round({std::move(tree)});
  fit_.summary.round_weights.push_back(weight);
  fit_.summary.round_errors.push_back(error);
}

}  // namespace sturdyboost

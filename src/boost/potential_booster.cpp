#include "boost/potential_booster.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/solvers.hpp"

namespace sturdyboost {
namespace {

constexpr double kLongestLineSearch = 1024;

}  // namespace

PotentialBooster::PotentialBooster(const Problem& problem, const PotentialOptions& options,
                                   const Context& context)
    : Booster(problem, std::vector(problem.outputs(), 0.0), context),
      options_(options),
      learner_(problem, options.tree, context) {}

std::optional<Status> PotentialBooster::step() {
  const bool votes = options_.rule != StepRule::kLeafMeans;
  const auto log_weights = [this](RowRange block, double* out) {
    margin_block(fit_.scores, problem_.labels, block, out);
    options_.potential.to_log_weights({out, block.size()});
  };
  BaseClassifier found = learner_.fit(log_weights, votes ? LeafValues::kVotes : LeafValues::kMeans);
  if (!found.has_edge()) return Status::kNoEdge;

  if (votes) {
    const double weight = options_.learning_rate * votes_for(found);
    add_vote(std::move(found.tree), weight, found.error);
  } else {
    found.tree.scale(options_.learning_rate);
    add_round({std::move(found.tree)});
  }
  // Past a corner rows weigh nothing, so a tree with no error may yet be wrong on them.
  if (!found.is_perfect() || options_.rule == StepRule::kShrinking) return std::nullopt;
  // A mean label is a short step, and may have to be taken several times.
  if (!votes && options_.learning_rate <= 1 && training_error() > 0) return std::nullopt;
  return Status::kPerfect;
}

void PotentialBooster::finish() {
  if (fit_.summary.status != Status::kStalled || options_.learning_rate <= 1) return;
  fit_.summary.notes.back() += " A learning rate above 1 overshoots; lower it.";
}

double PotentialBooster::votes_for(const BaseClassifier& found) {
  if (const auto classes = static_cast<double>(problem_.classes.size()); classes > 2) {
    return found.log_odds() + math::log(classes - 1);
  }
  if (options_.rule == StepRule::kShrinking)
    return 1 / std::sqrt(static_cast<double>(fit_.ensemble.rounds() + 1));
  const StepRule rule = found.is_real_valued ? StepRule::kLineSearch : options_.rule;
  if (rule == StepRule::kAdaBoost || found.is_perfect()) return found.log_odds() / 2;
  if (rule == StepRule::kHalf) {
    const double softened = std::sqrt(found.error / 2);
    return math::log((1 - softened) / softened) / 2;
  }
  return line_search(found.tree);
}

double PotentialBooster::line_search(const Tree& tree) {
  const Scores& votes = learner_.votes(tree);
  const auto agreement = [&](RowRange block, double* out) {
    margin_block(votes, problem_.labels, block, out);
  };
  const auto edge_after = [&](double step) {
    const auto log_weights = [&](RowRange block, double* out) {
      std::array<double, kBlockRows> moves;
      agreement(block, moves.data());
      margin_block(fit_.scores, problem_.labels, block, out);
      simd::for_each(block.size(), [=, move = moves.data()](std::size_t i)
                                       STURDYBOOST_INLINE { out[i] += step * move[i]; });
      options_.potential.to_log_weights({out, block.size()});
    };
    return learner_.share(log_weights, agreement);
  };
  Point low{0, edge_after(0)};
  if (low.value <= 0) return 0;
  Point high{1, edge_after(1)};
  while (high.value > 0 && high.x < kLongestLineSearch) {
    low = std::exchange(high, {2 * high.x, edge_after(2 * high.x)});
  }
  return high.value >= 0 ? high.x : find_root(edge_after, low, high, 1e-10);
}

}  // namespace sturdyboost

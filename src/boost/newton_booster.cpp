#include "boost/newton_booster.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "support/math.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

/// Where the curvature vanishes a Newton step is unbounded, and no longer to be trusted.
constexpr double kLongestNewtonStep = 10;

}  // namespace

NewtonBooster::NewtonBooster(const Problem& problem, NewtonOptions options, const Context& context)
    : Booster(problem,
              options.from_prior ? LogLoss::prior_scores(problem, context)
                                 : std::vector(problem.outputs(), 0.0),
              context),
      options_(std::move(options)),
      loss_(problem, options_.noise, options_.response_limit),
      gradients_(problem.weights, problem.outputs(), options_.joint_trees, context) {
  fit_.is_log_odds = true;
  const bool side_by_side = problem.is_small() && context.team() == nullptr;
  const std::size_t growers = side_by_side ? std::min(context.threads(), gradients_.targets()) : 1;
  options_.tree.histogram_budget /= growers;
  for (std::size_t i = 0; i < growers; ++i) {
    growers_.emplace_back(*problem.data, problem.weights, options_.tree,
                          growers > 1 ? context.single_threaded() : context);
  }
}

std::optional<Status> NewtonBooster::step() {
  gradients_.compute(
      [this](RowRange block, double* pulls, double* weights) {
        loss_.differentiate(fit_.scores, block, pulls, weights);
      },
      context_);
  std::vector<Tree> trees(gradients_.targets());
  std::atomic<std::size_t> next = 0;
  context_.parallel_for(growers_.size(), [&](std::size_t i) {
    for (std::size_t target = next++; target < trees.size(); target = next++) {
      trees[target] = grow(growers_[i], target);
    }
  });
  ++steps_;
  std::erase_if(trees, [](const Tree& tree) { return tree.splits.empty(); });
  if (!trees.empty()) {
    add_round(std::move(trees));
    return std::nullopt;
  }
  const TreeOptions& tree = options_.tree;
  const bool next_may_differ =
      tree.row_fraction < 1 || tree.column_fraction < 1 || tree.random_thresholds;
  return next_may_differ ? std::nullopt : std::optional(Status::kNoEdge);
}

Tree NewtonBooster::grow(TreeGrower& grower, std::size_t target) {
  // Every class draws the same rows and columns, so that renaming the classes changes nothing.
  auto [tree, sums] = grower.grow(gradients_.target(target), mix(problem_.seed, steps_));
  tree.output = target;
  // With a score for each class, every step is also felt through the others (Friedman 2001).
  const auto outputs = static_cast<double>(problem_.outputs());
  const double rate = options_.learning_rate * (outputs > 1 ? (outputs - 1) / outputs : 1);
  for (const auto [pull, weight] : sums) {
    tree.values.push_back(
        rate * math::clamp(pull / std::max(weight + options_.tree.l2, 1e-300), kLongestNewtonStep));
  }
  return std::move(tree);
}

}  // namespace sturdyboost

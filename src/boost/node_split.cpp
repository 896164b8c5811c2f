#include "boost/node_split.hpp"

#include <algorithm>
#include <utility>

#include "boost/weak_learner.hpp"
#include "select/losses.hpp"
#include "support/math.hpp"
#include "support/random.hpp"

namespace sturdyboost {

ClassWeights ClassWeights::before_flips(double rate) const {
  const double positives = (positive - rate * total()) / (1 - 2 * rate);
  return {total() - positives, positives};
}

bool ClassWeights::is_pure(const BranchingOptions& options) const {
  const ClassWeights truth = before_flips(options.flip_rate);
  return std::min(truth.negative, truth.positive) < options.impurity * total();
}

ClassWeights weigh_classes(const Problem& problem, const Context& context) {
  const std::vector<double> totals = class_weights(problem.labels, 2, problem.weights, context);
  return {totals[0], totals[1]};
}

NodeSplit split_node(const Problem& problem, std::span<const double> weights,
                     const ClassWeights& totals, std::size_t node, const TreeOptions& options,
                     const Context& context) {
  context.checkpoint();
  Problem own = problem.weighted(weights);
  own.seed = mix(problem.seed, node);
  WeakLearner learner(own, options, context);
  BaseClassifier found = learner.fit(
      [&, tilt = math::log(totals.negative / totals.positive)](RowRange block, double* out) {
        simd::for_each(block.size(), [=, label = &own.labels[block.begin]](std::size_t i)
                                         STURDYBOOST_INLINE { out[i] = tilt * label[i]; });
      });
  const double* const votes = learner.votes(found.tree)[0];

  const double unit = 0.5 / totals.total();
  const auto sums = sum_rows<4>(
      context, weights.size(), [=, labels = own.labels](std::size_t row) STURDYBOOST_INLINE {
        const double all = weights[row] * unit;
        const double high = all * (votes[row] > 0 ? 1.0 : 0.0);
        const double label = labels[row];
        return std::array{(all - high) * (1 - label), (all - high) * label, high * (1 - label),
                          high * label};
      });
  // A split's gain is a share of its node's weight.
  for (Split& split : found.tree.splits) split.gain *= totals.total();
  NodeSplit split{
      std::move(found.tree),
      found.has_edge(),
      std::vector<std::uint8_t>(weights.size()),
      {ClassWeights{sums[0], sums[1]} * (1 / unit), ClassWeights{sums[2], sums[3]} * (1 / unit)}};
  std::ranges::transform(std::span(votes, weights.size()), split.branches.begin(),
                         [](double vote) { return vote > 0; });
  return split;
}

std::string pure_root_note() {
  return "One class seems too rare to look for, so the model gives every row the same answer. "
         "Lower impurity or flip_rate.";
}

}  // namespace sturdyboost

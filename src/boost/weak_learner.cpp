#include "boost/weak_learner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "boost/distribution.hpp"
#include "model/link.hpp"
#include "model/scoring.hpp"
#include "support/math.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr double kLargestLogWeight = 200;
/// A smaller error is summed afresh, since the tree's integer sums hold too few of its digits.
constexpr double kSmallError = 1e-3;

double total_weight_of(const GrownTree& grown) {
  double total = 0;
  for (std::size_t i = 0; i < grown.sums.size(); i += grown.tree.width)
    total += grown.sums[i].weight;
  return total;
}

/// Sets the leaves' values, and returns the weight of the rows that they get right.
double label_leaves(GrownTree& grown, LeafValues leaves) {
  Tree& tree = grown.tree;
  tree.values.assign(grown.sums.size(), 0.0);
  double right = 0;
  for (std::size_t first = 0; first < grown.sums.size(); first += tree.width) {
    const auto sums = std::span(grown.sums).subspan(first, tree.width);
    if (tree.width > 1) {
      const auto heaviest = std::ranges::max_element(sums, {}, &LeafSums::pull);
      tree.values[first + (heaviest - sums.begin())] = 1;
      right += heaviest->pull;
      continue;
    }
    const auto [pull, weight] = sums.front();
    const double vote = pull > 0 ? 1 : -1;
    tree.values[first] = leaves == LeafValues::kVotes ? vote : pull / weight;
    right += (weight + vote * pull) / 2;
  }
  return right;
}

}  // namespace

void margin_block(const Scores& scores, std::span<const std::int32_t> labels, RowRange block,
                  double* out) {
  if (scores.outputs() == 1) return lead_block(scores, labels, block, out);
  for (std::size_t row = block.begin; row < block.end; ++row) *out++ = scores[labels[row]][row];
}

WeakLearner::WeakLearner(const Problem& problem, const TreeOptions& options, const Context& context)
    : problem_(problem),
      context_(context),
      gradients_(problem.weights, problem.outputs(), true, context),
      grower_(*problem.data, problem.weights, options, context) {
  if (options.single_features) features_.emplace(problem, context);
}

BaseClassifier WeakLearner::fit(const BlockFill& log_weights, LeafValues leaves) {
  if (features_) {
    const Distribution distribution(problem_.weights, log_weights, context_);
    shift_ = distribution.log_total;
    return features_->fit(distribution.shares);
  }
  GrownTree grown = grow(log_weights);
  const double total = total_weight_of(grown);
  if (total == 0) return {};
  shift_ += math::log(total);
  const double right = label_leaves(grown, leaves);
  for (Split& split : grown.tree.splits) split.gain /= total;

  BaseClassifier found{std::move(grown.tree), 1 - right / total};
  if (found.error < kSmallError) {
    const Scores& scores = votes(found.tree);
    found.error = share(log_weights, [&](RowRange block, double* out) {
      margin_block(scores, problem_.labels, block, out);
      for (double& value : std::span(out, block.size())) value = value > 0 ? 0 : 1;
    });
  }
  const auto classes = static_cast<double>(problem_.classes.size());
  found.edge = 1 - found.error * classes / (classes - 1);
  return found;
}

GrownTree WeakLearner::grow(const BlockFill& log_weights) {
  const std::size_t outputs = problem_.outputs();
  const auto fill = [&](RowRange block, double* pulls, double* weights) {
    weigh(log_weights, block, weights);
    const std::int32_t* const labels = &problem_.labels[block.begin];
    for (std::size_t k = 0; k < outputs; ++k) {
      if (k > 0) std::copy_n(weights, block.size(), weights + k * kBlockRows);
      simd::for_each(
          block.size(),
          [=, out = pulls + k * kBlockRows, own = static_cast<std::int32_t>(outputs == 1 ? 1 : k),
           otherwise = outputs == 1 ? -1.0 : 0.0](std::size_t i)
              STURDYBOOST_INLINE { out[i] = weights[i] * (labels[i] == own ? 1.0 : otherwise); });
    }
  };
  const std::uint64_t seed = mix(problem_.seed, trees_grown_++);
  constexpr int kMostAttempts = 20;
  for (int attempt = 1;; ++attempt) {
    gradients_.compute(fill, context_);
    GrownTree grown = grower_.grow(gradients_.target(0), seed);
    // The last round's shift nearly always serves, which saves a pass to find the largest weight.
    const double level = math::log(total_weight_of(grown));
    if (std::abs(level) < kLargestLogWeight - 50 || attempt == kMostAttempts) return grown;
    shift_ += math::clamp(level, kLargestLogWeight);
  }
}

const Scores& WeakLearner::votes(const Tree& tree) {
  if (votes_.outputs() == 0 || features_) votes_ = Scores(problem_.rows(), problem_.outputs());
  const std::span trees(&tree, 1);
  if (features_) {
    add_gated_trees(trees, ScoredRows::of(*problem_.data), votes_, context_);
    return votes_;
  }
  parallel_blocks(context_, problem_.rows(), routing_cost(trees), [&](RowRange block) {
    for (std::size_t k = 0; k < votes_.outputs(); ++k)
      std::fill_n(votes_[k] + block.begin, block.size(), 0.0);
    add_trees(trees, problem_.data->columns(), block, votes_[0] + block.begin, votes_.stride());
  });
  return votes_;
}

double WeakLearner::share(const BlockFill& log_weights, const BlockFill& factors) const {
  return weighted_sum(context_, problem_.weights, 1, 4, [&](RowRange block, double* out) {
    std::array<double, kBlockRows> weights;
    weigh(log_weights, block, weights.data());
    factors(block, out);
    simd::for_each(block.size(), [out, in = weights.data()](std::size_t i)
                                     STURDYBOOST_INLINE { out[i] *= in[i]; });
  });
}

void WeakLearner::weigh(const BlockFill& log_weights, RowRange block, double* out) const {
  log_weights(block, out);
  simd::for_each(block.size(), [out, shift = shift_](std::size_t i) STURDYBOOST_INLINE {
    out[i] = math::exp(math::min(out[i] - shift, kLargestLogWeight));
  });
}

}  // namespace sturdyboost

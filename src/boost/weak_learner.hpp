#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "boost/base_classifier.hpp"
#include "boost/feature_learner.hpp"
#include "select/problem.hpp"
#include "support/row_loops.hpp"
#include "tree/grower.hpp"

namespace sturdyboost {

/// Writes each row's margin: the label's sign times the score or, for more than two classes, the
/// score of the label's class.
void margin_block(const Scores& scores, std::span<const std::int32_t> labels, RowRange block,
                  double* out);

enum class LeafValues : std::uint8_t {
  /// -1 or 1 or, for more than two classes, 1 for the heaviest class and 0 for the others.
  kVotes,
  /// The weighted mean of the labels' signs.
  kMeans,
};

/// Fits a tree to the labels, or else picks a feature, under a boosting distribution.
class WeakLearner {
 public:
  WeakLearner(const Problem& problem, const TreeOptions& options, const Context& context);

  /// `log_weights` writes the logarithm of each row's boosting weight, before its row weight.
  BaseClassifier fit(const BlockFill& log_weights, LeafValues leaves = LeafValues::kVotes);

  /// Every row's scores under the tree alone. They last until the next call.
  const Scores& votes(const Tree& tree);

  /// The sum over rows of row weight, boosting weight and the factor that `factors` writes, as a
  /// share of the total weight in the last `fit`.
  [[nodiscard]] double share(const BlockFill& log_weights, const BlockFill& factors) const;

 private:
  void weigh(const BlockFill& log_weights, RowRange block, double* out) const;
  GrownTree grow(const BlockFill& log_weights);

  Problem problem_;
  Context context_;
  Gradients gradients_;
  TreeGrower grower_;
  std::optional<FeatureLearner> features_;
  Scores votes_;
  /// Taken from each log weight, so that the weights stay within range however margins grow.
  double shift_ = 0;
  std::uint64_t trees_grown_ = 0;
};

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <cstdint>

namespace sturdyboost {

/// How a split is scored, from each side's total pull G and weight H.
enum class Criterion : std::uint8_t {
  /// G^2 / (H + l2), summed over outputs: the second-order gain. For labels weighted by a
  /// boosting distribution, with no l2, it is the fall in Gini impurity.
  kSquares,
  /// The greatest |G| of any output: the fall in weighted error.
  kError,
};

struct TreeOptions {
  std::size_t leaves = 2;
  /// 0 for no limit.
  std::size_t max_depth = 0;
  Criterion criterion = Criterion::kSquares;
  double l2 = 0;
  /// The least H of a leaf, summed over outputs.
  double min_leaf_weight = 0;
  /// The same, as a share of all the rows' H.
  double min_leaf_share = 0;
  std::size_t min_leaf_rows = 1;
  /// Added to a category's H when categories are put in order, so that rare ones stay in the
  /// middle.
  double category_smoothing = 0;
  /// Taken from a split's score for each category but one on its shorter side. Each is a choice
  /// that chance alone can make look good.
  double category_cost = 0;
  /// The share of rows drawn for each tree, and of features for each leaf.
  double row_fraction = 1;
  double column_fraction = 1;
  /// Offers one random threshold for each feature in place of its best, as extra trees do.
  bool random_thresholds = false;
  /// Past this many bytes, leaves give up their histograms and both children are summed from rows.
  std::size_t histogram_budget = std::size_t{256} << 20U;
  /// For boosters that vote: single features, as they are, take the place of trees.
  bool single_features = false;
};

}  // namespace sturdyboost

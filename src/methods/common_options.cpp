#include "methods/common_options.hpp"

#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <bit>

namespace sturdyboost {

OptionSpecs operator+(OptionSpecs first, const OptionSpecs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

OptionSpecs boosting_options(std::int64_t rounds, std::int64_t leaves) {
  return {
      OptionSpec::integer("rounds", rounds, kRoundsAllowed, "The most rounds of boosting."),
      OptionSpec::integer("leaves", leaves, {2, limits::kLeaves},
                          "The most leaves in a tree; 2 makes stumps."),
      OptionSpec::integer("max_depth", 0, {0, limits::kLeaves},
                          "The most splits from root to leaf; 0 for no limit. If it is set and the "
                          "leaves are not, it alone limits a tree."),
      OptionSpec::integer("min_leaf_rows", std::nullopt, {1, limits::kRows},
                          "The fewest rows in a leaf. Unless set there is no limit, except that "
                          "Newton steps with an l2 need the curvature of 20 average rows."),
      OptionSpec::real("column_fraction", 1, Range::above(0, 1),
                       "The share of the columns that each split may choose from."),
      OptionSpec::integer(
          "patience", 50, kRoundsAllowed,
          "With validation data, the rounds without improvement before training stops.")};
}

RoundLimits round_limits(const Settings& settings) {
  return {settings.count("rounds"), settings.count("patience")};
}

TreeOptions tree_options(const Settings& settings) {
  TreeOptions options{
      .leaves = settings.count("leaves"),
      .max_depth = settings.count("max_depth"),
      .min_leaf_rows = settings.has("min_leaf_rows") ? settings.count("min_leaf_rows") : 1,
      .column_fraction = settings.real("column_fraction")};
  if (options.max_depth > 0 && !settings.given().contains("leaves")) {
    options.leaves = std::size_t{1}
                     << std::min<std::size_t>(options.max_depth, std::countr_zero(limits::kLeaves));
  }
  if (settings.has("criterion") && settings.choice("criterion") == "error")
    options.criterion = Criterion::kError;
  options.single_features = settings.has("base") && settings.choice("base") == "features";
  return options;
}

OptionSpec learning_rate_option(double preset) {
  return OptionSpec::real("learning_rate", preset, Range::above(0, 10),
                          "Multiplies each round's step.");
}

OptionSpec criterion_option() {
  return OptionSpec::choice("criterion", {"gini", "error"},
                            "What a split lowers: Gini impurity or weighted error.");
}

OptionSpec base_option() {
  return OptionSpec::choice("base", {"trees", "features"},
                            "The base classifiers. A feature is a numeric column as it is, or its "
                            "negation, so the model is linear and has no constant.");
}

OptionSpec calibrate_option() {
  return OptionSpec::flag("calibrate", true,
                          "Fits the scale from scores to probabilities on held-out rows. Predicted "
                          "classes are the same either way.");
}

OptionSpecs newton_step_options(double l2) {
  return {learning_rate_option(0.1),
          OptionSpec::real("l2", l2, {0, 1e12},
                           "Added to a leaf's curvature, which shrinks small leaves most. 0 also "
                           "turns off the other guards against fitting chance."),
          OptionSpec::real("row_fraction", 1, Range::above(0, 1),
                           "The share of the rows that each tree is fitted to.")};
}

NewtonOptions newton_options(const Settings& settings, const Problem& problem,
                             const Context& context) {
  TreeOptions tree = tree_options(settings);
  tree.criterion = Criterion::kSquares;
  tree.l2 = settings.real("l2");
  tree.row_fraction = settings.real("row_fraction");
  tree.min_leaf_weight = tree.l2 / 1000;
  if (tree.l2 > 0) {
    tree.category_smoothing = 10;
    tree.category_cost = 2;
  }
  if (tree.l2 > 0 && !settings.has("min_leaf_rows")) {
    // Counting the rows themselves would double the histograms.
    constexpr double kRows = 20;
    constexpr double kLargestShare = 0.1;
    tree.min_leaf_share =
        std::min(kRows / total_weight(context, problem.weights), kLargestShare * tree.row_fraction);
  }
  return {.tree = tree, .learning_rate = settings.real("learning_rate")};
}

}  // namespace sturdyboost

// The histogram learner against a plain one that tries every split on the rows themselves.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "methods/training_set.hpp"
#include "samples.hpp"
#include "support/random.hpp"
#include "tree/grower.hpp"

namespace sturdyboost {
namespace {

using Rows = std::vector<std::size_t>;

class ReferenceLearner {
 public:
  ReferenceLearner(const BinnedData& data, const GradientPlanes& target, const TreeOptions& options)
      : data_(data), target_(target), options_(options) {}

  /// The gain of each split, in the order of growth.
  [[nodiscard]] std::vector<double> gains(const Rows& rows) const {
    std::vector<Division> leaves{best_division(rows)};
    std::vector<double> gains;
    while (leaves.size() < options_.leaves) {
      const auto best = std::ranges::max_element(leaves, {}, &Division::gain);
      if (best->gain < 1e-9) break;
      const Division chosen = std::move(*best);
      gains.push_back(chosen.gain);
      *best = best_division(chosen.left);
      leaves.push_back(best_division(chosen.right));
    }
    return gains;
  }

  [[nodiscard]] Bin bin(std::size_t feature, std::size_t row) const {
    std::array<Bin, kBlockRows> scratch{};
    return *data_.columns().read(feature, {row, row + 1}, scratch.data());
  }

 private:
  struct Division {
    double gain = 0;
    Rows left = {};
    Rows right = {};
  };

  [[nodiscard]] double weight(const Rows& rows) const {
    double total = 0;
    for (const SumCell* plane : target_.planes) {
      for (const std::size_t row : rows) total += weight_of(plane[row]) / target_.scale;
    }
    return total;
  }

  [[nodiscard]] double score(const Rows& rows) const {
    double total = 0;
    for (const SumCell* plane : target_.planes) {
      double pull = 0;
      double weight = options_.l2;
      for (const std::size_t row : rows) {
        pull += pull_of(plane[row]) / target_.scale;
        weight += weight_of(plane[row]) / target_.scale;
      }
      total = options_.criterion == Criterion::kError ? std::max(total, std::abs(pull))
                                                      : total + pull * pull / weight;
    }
    return total;
  }

  /// Every subset of the categories, and every threshold with missing values on either side.
  [[nodiscard]] Division best_division(const Rows& rows) const {
    Division best;
    for (std::size_t feature = 0; feature < data_.schema().features.size(); ++feature) {
      const bool categorical = data_.is_categorical(feature);
      const std::size_t ways =
          categorical ? std::size_t{1} << (data_.bins(feature) - 1) : 2 * data_.bins(feature);
      for (std::size_t way = 0; way < ways; ++way) {
        Division trial;
        for (const std::size_t row : rows) {
          const Bin own = bin(feature, row);
          const bool by_threshold = own == kMissingBin ? way % 2 == 1 : own <= way / 2;
          ((categorical ? ((way >> own) & 1U) != 0 : by_threshold) ? trial.left : trial.right)
              .push_back(row);
        }
        if (std::min(trial.left.size(), trial.right.size()) < options_.min_leaf_rows) continue;
        if (std::min(weight(trial.left), weight(trial.right)) < options_.min_leaf_weight) continue;
        trial.gain = score(trial.left) + score(trial.right) - score(rows);
        if (trial.gain > best.gain) best = trial;
      }
    }
    return best;
  }

  const BinnedData& data_;
  const GradientPlanes& target_;
  TreeOptions options_;
};

Dataset numbers_only(Dataset data) {
  data.features = Table({data.features.columns().begin() + 1, data.features.columns().end()});
  return data;
}

Dataset mostly_zeros(std::size_t rows) {
  Dataset data = samples::mixed(rows);
  Random random(1);
  std::vector<Column> columns;
  for (int i = 0; i < 30; ++i) {
    std::vector<double> values(rows);
    for (double& value : values)
      value = random.uniform() < 0.05 ? std::round(2 * random.normal()) : 0;
    columns.push_back(Column::numbers("x" + std::to_string(i), values));
  }
  data.features = Table(columns);
  return data;
}

void expect_same_tree(const Dataset& data, const TreeOptions& options, std::size_t planes) {
  const Context context({2});
  const TrainingSet set(data, nullptr, {.max_bins = 20}, context);
  const BinnedData& binned = *set.problem().data;
  std::vector<double> weights(data.rows());
  Rows rows;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    weights[row] = static_cast<double>(row % 4);
    if (weights[row] > 0) rows.push_back(row);
  }
  Gradients gradients(weights, planes, true, context);
  gradients.compute(
      [&](RowRange block, double* pulls, double* curvatures) {
        Random random(block.begin);
        for (std::size_t i = 0; i < planes * kBlockRows; ++i) {
          pulls[i] = random.normal();
          curvatures[i] = 0.5 + random.uniform();
        }
      },
      context);
  const GradientPlanes target = gradients.target(0);
  GrownTree grown = TreeGrower(binned, weights, options, context).grow(target, 0);

  const std::vector<double> expected = ReferenceLearner(binned, target, options).gains(rows);
  ASSERT_EQ(grown.tree.splits.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_NEAR(grown.tree.splits[i].gain, expected[i], 1e-4 * expected[i]);

  // Routing must send each row to the leaf whose sums it was counted in.
  grown.tree.values.assign(grown.sums.size(), 0);
  for (std::size_t leaf = 0; leaf < grown.tree.leaves(); ++leaf)
    grown.tree.values[leaf * planes] = static_cast<double>(leaf);
  Scores leaves(data.rows(), planes);
  add_trees({&grown.tree, 1}, binned.columns(), leaves, context);
  for (const std::size_t row : rows) {
    grown.sums[static_cast<std::size_t>(leaves[0][row]) * planes].pull -=
        pull_of(target.planes[0][row]) / target.scale;
  }
  for (std::size_t leaf = 0; leaf < grown.tree.leaves(); ++leaf)
    EXPECT_NEAR(grown.sums[leaf * planes].pull, 0, 1e-9);
}

TEST(TreeLearner, FindsTheBestThresholdsCategoriesAndSidesForMissingValues) {
  expect_same_tree(samples::mixed(600), {.leaves = 8}, 1);
}

TEST(TreeLearner, HonoursRegularisationAndLeafSize) {
  expect_same_tree(numbers_only(samples::mixed(600)), {.leaves = 8, .l2 = 30, .min_leaf_rows = 25},
                   1);
}

TEST(TreeLearner, MinimisesWeightedError) {
  expect_same_tree(numbers_only(samples::mixed(600)), {.leaves = 3, .criterion = Criterion::kError},
                   1);
}

TEST(TreeLearner, SumsGainOverOutputs) {
  expect_same_tree(numbers_only(samples::mixed(600)), {.leaves = 6}, 3);
}

TEST(TreeLearner, TreatsSparseColumnsAsDenseOnes) {
  expect_same_tree(mostly_zeros(600), {.leaves = 5}, 1);
}

TEST(TreeLearner, PassesOverOnlyThoseSparseColumnsThatCannotSplit) {
  for (const double least : {15.0, 25.0, 35.0}) {
    expect_same_tree(mostly_zeros(600), {.leaves = 30, .min_leaf_weight = least}, 1);
    expect_same_tree(mostly_zeros(600), {.leaves = 30, .min_leaf_weight = 2 * least}, 2);
  }
}

/// The tree for one column, where each row has a curvature of 1.
GrownTree grow_on(const Column& column, const std::vector<double>& pulls,
                  const TreeOptions& options, std::uint64_t seed = 0) {
  const Context context({1});
  const Dataset data{Table({column}), samples::mixed(pulls.size()).labels};
  const TrainingSet set(data, nullptr, {}, context);
  const Problem problem = set.problem();
  Gradients gradients(problem.weights, 1, true, context);
  gradients.compute(
      [&](RowRange block, double* out, double* curvatures) {
        std::copy_n(&pulls[block.begin], block.size(), out);
        std::fill_n(curvatures, block.size(), 1.0);
      },
      context);
  return TreeGrower(*problem.data, problem.weights, options, context)
      .grow(gradients.target(0), seed);
}

Column counting(std::size_t rows) {
  std::vector<double> values(rows);
  std::iota(values.begin(), values.end(), 0.0);
  return Column::numbers("x", values);
}

TEST(TreeLearner, GivesEachLeafItsLeastShareOfTheWeight) {
  std::vector<double> pulls(100);
  pulls[0] = 1;
  EXPECT_NEAR(grow_on(counting(100), pulls, {}).sums[0].weight, 1, 1e-3);
  EXPECT_NEAR(grow_on(counting(100), pulls, {.min_leaf_share = 0.195}).sums[0].weight, 20, 1e-3);
}

TEST(TreeLearner, MovesOnlyTheCategoriesThatRepayTheirCost) {
  // Parting a from the rest gains 12, and parting a and b gains 16.
  const Column column = Column::text("x", std::vector<std::string>{"a", "b", "c", "d"});
  const std::vector<double> pulls{5, 3, 0, 0};
  const auto lighter_side = [&](double cost) {
    const GrownTree grown = grow_on(column, pulls, {.category_cost = cost});
    return std::min(grown.sums[0].weight, grown.sums[1].weight);
  };
  EXPECT_NEAR(lighter_side(3.9), 2, 1e-3);
  EXPECT_NEAR(lighter_side(4.1), 1, 1e-3);
  EXPECT_NEAR(grow_on(column, pulls, {.category_cost = 3}).tree.splits.at(0).gain, 13, 1e-3);
}

TEST(TreeLearner, DrawsRandomThresholdsEvenlyOverTheWeight) {
  std::vector<double> pulls(100);
  std::iota(pulls.begin(), pulls.end(), 0.0);
  std::array<int, 4> by_quarter{};
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const GrownTree grown = grow_on(counting(100), pulls, {.random_thresholds = true}, seed);
    const double threshold = grown.tree.splits.at(0).rule.threshold;
    EXPECT_NEAR(grown.sums[0].weight, threshold + 0.5, 1e-3);
    ++by_quarter.at(static_cast<std::size_t>(threshold / 25));
  }
  for (const int count : by_quarter) EXPECT_NEAR(count, 100, 30);
}

TEST(Gradients, SettleOnAScaleInAFewPassesWhateverTheirSize) {
  const Context context({1});
  const std::vector<double> weights(300'000, 1.0);
  Gradients gradients(weights, 1, true, context);
  for (const double size : {1.0, 1 / 3e5, 1e-30, 1e-3, 1e20}) {
    int passes = 0;
    gradients.compute(
        [&](RowRange block, double* pulls, double* curvatures) {
          passes += block.begin == 0 ? 1 : 0;
          std::fill_n(pulls, block.size(), size);
          std::fill_n(curvatures, block.size(), size);
        },
        context);
    const GradientPlanes target = gradients.target(0);
    EXPECT_LE(passes, 8) << size;
    EXPECT_NEAR(weight_of(target.planes[0][0]) / target.scale / size, 1, 1e-3);
  }
}

}  // namespace
}  // namespace sturdyboost

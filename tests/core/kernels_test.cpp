// Each fast path against the plain loop that it stands for, with and without AVX2.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "data/cut_index.hpp"
#include "methods/training_set.hpp"
#include "samples.hpp"
#include "support/random.hpp"
#include "tree/histogram.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {
namespace {

class Kernels : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override { simd::use_avx2 = has_avx2_ && GetParam(); }
  void TearDown() override { simd::use_avx2 = has_avx2_; }

 private:
  bool has_avx2_ = simd::use_avx2;
};

INSTANTIATE_TEST_SUITE_P(Avx2, Kernels, testing::Bool());

/// Columns of few and of many values, then ones that are mostly 0.
Dataset wide_table(std::size_t rows, int dense, int sparse) {
  Dataset data = samples::mixed(rows);
  Random random(1);
  std::vector<Column> columns;
  for (int i = 0; i < dense + sparse; ++i) {
    std::vector<double> values(rows);
    for (double& value : values) {
      value = i < dense || random.below(30) == 0 ? std::round(5 * (i + 1) * random.uniform()) : 0;
    }
    columns.push_back(Column::numbers("x" + std::to_string(i), values));
  }
  data.features = Table(columns);
  return data;
}

Bin bin_at(const BinnedData& data, std::size_t feature, std::size_t row) {
  std::array<Bin, kBlockRows> scratch;
  return *data.columns().read(feature, {row, row + 1}, scratch.data());
}

TEST_P(Kernels, FindValuesAmongAnyCuts) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  constexpr double kTiniest = std::numeric_limits<double>::denorm_min();
  std::vector<double> even;
  std::vector<double> skewed;
  for (int i = 0; i < 254; ++i) {
    even.push_back(i - 100.5);
    skewed.push_back(std::ldexp(1.0, 4 * i - 500));
  }
  for (const std::vector<double>& cuts :
       {even, skewed, {}, {3}, {0, kTiniest}, {-kLargest, 0, kLargest}}) {
    std::vector<double> values{-INFINITY, INFINITY, 0, -0.0};
    for (const double cut : cuts) {
      values.insert(values.end(),
                    {std::nextafter(cut, -INFINITY), cut, std::nextafter(cut, INFINITY)});
    }
    const CutIndex index(cuts);
    std::vector<Bin> bins(values.size());
    for_each_block({0, values.size()}, [&](RowRange block) {
      index.find(std::span(values).subspan(block.begin, block.size()), &bins[block.begin]);
    });
    for (std::size_t i = 0; i < values.size(); ++i)
      EXPECT_EQ(bins[i], std::ranges::lower_bound(cuts, values[i]) - cuts.begin() + 1) << values[i];
    index.find(std::vector{std::nan("")}, bins.data());
    EXPECT_EQ(bins[0], kMissingBin);
  }
}

TEST_P(Kernels, SumHistogramsOfAnyRowsAndPlanes) {
  constexpr std::size_t kRows = 25'001;
  const Context context({3});
  const Dataset table = wide_table(kRows, 45, 25);
  const TrainingSet set(table, nullptr, {}, context);
  const BinnedData& data = *set.problem().data;
  ASSERT_LT(data.dense_groups(), data.groups().size());
  Random random(2);
  std::vector<SumCell> cells(kRows + 5);
  for (SumCell& cell : cells) {
    cell = make_cell(static_cast<std::int64_t>(random.below(999)) - 500,
                     static_cast<std::int64_t>(random.below(999)));
  }
  const std::vector<const SumCell*> planes{&cells[5], &cells[1], &cells[2],
                                           &cells[3], &cells[4], nullptr};
  HistogramBuilder builder(data, context);
  for (const double share : {1.0, 0.3, 0.002, 0.0}) {
    std::vector<double> weights(kRows);
    for (double& weight : weights) weight = random.uniform() < share ? 1 : 0;
    Histogram histogram((data.histogram_cells() + 1) * planes.size(), 7);
    const std::vector<SumCell> totals = builder.start(RowSet(weights), planes, histogram);
    for (std::size_t g = 0; g < data.groups().size(); ++g) {
      builder.finish(g, totals, histogram);
      const FeatureGroup& group = data.groups()[g];
      const std::size_t lane = g % group.features.size();
      const std::size_t plane = g % planes.size();
      std::vector<SumCell> expected(group.bins);
      for (std::size_t row = 0; row < kRows; ++row) {
        if (weights[row] == 0) continue;
        expected[bin_at(data, group.features[lane], row)] +=
            planes[plane] == nullptr ? make_cell(0, 1) : planes[plane][row];
      }
      const SumCell* found = &histogram[plane * data.histogram_cells() + group.first_cell + lane];
      for (std::size_t bin = 0; bin < group.bins; ++bin)
        ASSERT_EQ(found[bin * kLanes], expected[bin]) << share << " " << g;
    }
  }
}

TEST_P(Kernels, AddLeafValuesForAnySizeAndWidthOfTree) {
  const Context context({1});
  const Dataset table = wide_table(1003, 5, 0);
  const TrainingSet set(table, nullptr, {}, context);
  const BinnedData& data = *set.problem().data;
  Random random(3);
  for (const auto& [leaves, width] : std::vector<std::pair<std::size_t, std::size_t>>{
           {2, 1}, {8, 1}, {8, 3}, {9, 1}, {20, 2}, {20, 5}, {300, 3}}) {
    Tree tree{.splits = {}, .width = width, .values = {}, .cover = {}};
    while (tree.leaves() < leaves) {
      const auto feature = static_cast<std::uint32_t>(random.below(5));
      const auto last_left = static_cast<Bin>(1 + random.below(data.bins(feature) - 2));
      tree.splits.push_back({static_cast<std::uint32_t>(random.below(tree.leaves())),
                             {.feature = feature, .last_left = last_left}});
    }
    for (std::size_t i = 0; i < leaves * width; ++i) tree.values.push_back(random.normal());
    Scores scores(data.rows(), std::vector(width, 0.5));
    add_trees({&tree, 1}, data.columns(), scores, context);
    for (std::size_t row = 0; row < data.rows(); ++row) {
      std::size_t leaf = 0;
      for (std::size_t i = 0; i < tree.splits.size(); ++i) {
        const Rule& rule = tree.splits[i].rule;
        if (leaf == tree.splits[i].leaf && !rule.goes_left(bin_at(data, rule.feature, row)))
          leaf = i + 1;
      }
      for (std::size_t k = 0; k < width; ++k)
        ASSERT_EQ(scores[k][row], 0.5 + tree.values[leaf * width + k]) << leaves << " " << width;
    }
  }
}

}  // namespace
}  // namespace sturdyboost

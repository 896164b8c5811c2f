// What holds for every method.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "samples.hpp"
#include "support/simd.hpp"

namespace sturdyboost {
namespace {

bool has_option(const MethodInfo& method, std::string_view name) {
  return std::ranges::find(method.options, name, &OptionInfo::name) != method.options.end();
}

class EveryMethod : public testing::TestWithParam<std::size_t> {
 protected:
  static const MethodInfo& method() { return methods()[GetParam()]; }

  /// Fits with those of the options that the method has.
  static Model fit(const Dataset& data, Options options = {}, int threads = 1) {
    options.insert({{"rounds", 41}, {"leaves", 4}});
    std::erase_if(options, [](const auto& option) { return !has_option(method(), option.first); });
    if (has_option(method(), "booster"))
      std::erase_if(options, [](const auto& option) {
        return option.first == "epsilon" || option.first == "l2";
      });
    return samples::fit(data, method().name, options, threads);
  }

  static void expect_usable(const Model& model, const Table& table) {
    const Matrix probabilities = model.probabilities(table);
    for (std::size_t row = 0; row < probabilities.rows(); ++row) {
      ASSERT_NEAR(std::reduce(probabilities.row(row).begin(), probabilities.row(row).end()), 1,
                  1e-12);
    }
    for (const double share : model.importances()) EXPECT_TRUE(share >= 0 && share <= 1);
    const Model reloaded = Model::from_json(model.to_json());
    EXPECT_EQ(reloaded.probabilities(table), probabilities);
    EXPECT_EQ(reloaded.to_json(), model.to_json());
    EXPECT_EQ(Model::from_bytes(model.to_bytes()).to_json(), model.to_json());
  }
};

TEST_P(EveryMethod, LearnsTwoAndMoreClassesWithUsefulProbabilities) {
  for (const std::size_t classes : {2, 4}) {
    const Model model = fit(samples::mixed(600, classes));
    const Dataset test = samples::mixed(1000, classes, 1);
    const Evaluation figures = evaluate(model.probabilities(test.features), test.labels.codes);
    EXPECT_LT(figures.error, 0.06);
    EXPECT_LT(figures.log_loss, 0.2);
    expect_usable(model, test.features);
  }
}

TEST_P(EveryMethod, GivesNoChanceToAClassOfWeightZero) {
  Dataset data = samples::mixed(150, 3);
  for (const std::int32_t label : data.labels.codes) data.weights.push_back(label == 1 ? 0 : 1);
  const Model model = fit(data);
  const Matrix probabilities = model.probabilities(data.features);
  for (std::size_t row = 0; row < data.rows(); ++row) ASSERT_LT(probabilities.row(row)[1], 1e-9);
  expect_usable(model, data.features);
}

TEST_P(EveryMethod, GivesOneModelForAnyThreadsAndInstructionSet) {
  for (const auto& [rows, classes] : {std::pair{12'000, 2}, {700, 3}}) {
    const Dataset data = samples::with_flips(samples::mixed(rows, classes), 0.1);
    const Options options{{"rounds", 11}, {"epsilon", 0.15}, {"column_fraction", 0.8}};
    const std::string expected = fit(data, options).to_json();
    const bool had_avx2 = simd::use_avx2.exchange(false);
    const std::string other = fit(data, options, 3).to_json();
    simd::use_avx2 = had_avx2;
    EXPECT_TRUE(other == expected);
  }
}

TEST_P(EveryMethod, IgnoresRowsOfWeightZero) {
  Dataset data = samples::with_flips(samples::mixed(300), 0.1);
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    if (row % 3 != 0) kept.push_back(row);
  }
  const Model without = fit(data.take(kept));
  data.weights.resize(data.rows());
  for (const std::size_t row : kept) data.weights[row] = 1;
  EXPECT_TRUE(fit(data).to_json() == without.to_json());
}

TEST_P(EveryMethod, SurvivesSeparableDataAndLongSteps) {
  Dataset data = samples::worked_example();
  data.labels.codes = {1, 1, 1, 1, 0, 0, 0, 0, 0, 0};
  const Model model =
      fit(data, {{"learning_rate", 3.0}, {"rounds", 2001}, {"l2", 0.0}, {"epsilon", 0.1}});
  expect_usable(model, data.features);
  expect_usable(fit(samples::mixed(100),
                    {{"learning_rate", 3.0}, {"rounds", 1001}, {"leaves", 2}, {"epsilon", 0.1}}),
                samples::mixed(100).features);
}

TEST_P(EveryMethod, PredictsTheLargerClassFromConstantFeatures) {
  const Dataset data{Table({Column::numbers("x", std::vector(10, 1.0))}),
                     {{1, 1, 1, 1, 1, 1, 1, 0, 0, 0}, {"a", "b"}}};
  const Model model = fit(data);
  expect_usable(model, data.features);
  EXPECT_EQ(model.predict(data.features), std::vector(10, 1));
}

TEST_P(EveryMethod, KeepsAColumnForAClassWithOneRowOrNone) {
  Dataset data = samples::mixed(200);
  data.labels.classes = {"a", "b", "one row", "no weight"};
  data.labels.codes[0] = 2;
  data.labels.codes[1] = 3;
  data.weights.assign(data.rows(), 1);
  data.weights[1] = 0;
  const Model model = fit(data);
  EXPECT_EQ(model.probabilities(data.features).columns(), 4U);
  EXPECT_LT(samples::error_of(model, data), 0.1);
  expect_usable(model, data.features);
}

TEST_P(EveryMethod, TrainsOnTwoRows) {
  const Dataset data{Table({Column::numbers("x", {1, 2})}), {{0, 1}, {"a", "b"}}};
  expect_usable(fit(data), data.features);
}

TEST_P(EveryMethod, EndsItsStagesAtTheWholeModel) {
  const Dataset data = samples::mixed(200, 3);
  const Model model = fit(data);
  Stages stages = model.stages(data.features);
  std::size_t count = 0;
  while (stages.next()) ++count;
  EXPECT_EQ(count, model.rounds());
  EXPECT_EQ(stages.probabilities(), model.probabilities(data.features));
}

TEST_P(EveryMethod, StopsWhenAsked) {
  EXPECT_THROW(train(samples::mixed(300), {method().name}, {.should_stop = [] { return true; }}),
               Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Methods, EveryMethod, testing::Range<std::size_t>(0, methods().size()),
                         [](const auto& test) {
                           std::string name = methods()[test.param].name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace sturdyboost

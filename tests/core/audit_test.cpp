#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "audit/judgement.hpp"
#include "methods/training_set.hpp"
#include "samples.hpp"
#include "select/folds.hpp"

namespace sturdyboost {
namespace {

using samples::error_of;
using samples::mixed;
using samples::refusal;
using samples::with_flips;
using testing::Contains;
using testing::HasSubstr;

Audit audit_of(const Dataset& data, const NoiseKnowledge& knowledge = {}) {
  return train(data, {.knowledge = knowledge}).audit.value();
}

double share_wrong(const Dataset& noisy, const Dataset& clean, std::span<const std::size_t> rows) {
  const auto wrong = std::ranges::count_if(
      rows, [&](std::size_t row) { return noisy.labels.codes[row] != clean.labels.codes[row]; });
  return static_cast<double>(wrong) / static_cast<double>(rows.size());
}

Dataset with_confusion(Dataset data, double rate) {
  data.labels = flip_labels(data, rate, {NoiseKind::kByClass, {{"class 0", "class 1"}}});
  return data;
}

TEST(Audit, FindsTheRateAndTheWrongLabels) {
  for (const std::size_t classes : {2, 4}) {
    const Dataset clean = mixed(1200, classes);
    const Dataset noisy = with_flips(clean, 0.2);
    const Audit audit = audit_of(noisy);
    const std::vector<std::size_t> ranking = audit.ranking();
    const double rate = share_wrong(noisy, clean, ranking);
    EXPECT_NEAR(audit.noise_rate, rate, 0.02);
    EXPECT_LT(audit.noise_rate_interval[0], rate);
    EXPECT_GT(audit.noise_rate_interval[1], rate);
    EXPECT_LT(audit.noise_rate_interval[1] - audit.noise_rate_interval[0], 0.08);
    EXPECT_GT(share_wrong(noisy, clean, std::span(ranking).first(200)), 0.95);
    EXPECT_NEAR(audit.expected_errors()[299] / 300,
                share_wrong(noisy, clean, std::span(ranking).first(300)), 0.05);
    for (const std::size_t row : std::span(ranking).first(20))
      EXPECT_EQ(audit.suggested[row], clean.labels.codes[row]);
  }
}

TEST(Audit, LeavesCleanLabelsAlone) {
  const Audit audit = audit_of(mixed(1000, 3));
  EXPECT_LT(audit.noise_rate, 0.005);
  EXPECT_EQ(audit.noise_rate_interval[0], 0);
  EXPECT_EQ(audit.wrong_share_interval, (std::array{0.0, 1.0}));
  EXPECT_THAT(audit.verdict, HasSubstr("does not prove them right"));
}

TEST(Audit, FindsWhichClassIsMistakenForWhich) {
  for (const std::size_t classes : {2, 4}) {
    const Audit audit = audit_of(with_confusion(mixed(2000, classes), 0.3));
    EXPECT_NEAR(audit.noise_matrix(0, 1), 0.3, 0.06);
    EXPECT_LT(audit.noise_matrix(1, 0), 0.03);
    EXPECT_THAT(audit.verdict, HasSubstr("truly 'class 0' are labelled 'class 1'"));
  }
}

TEST(Audit, SaysWhenTheDataLeavesTheRateOpen) {
  Dataset data = mixed(150);
  data.features = Table({data.features.columns()[3]});
  const Audit audit = audit_of(data);
  EXPECT_THAT(audit.verdict, HasSubstr("cannot"));
  EXPECT_GT(audit.noise_rate_interval[1] - audit.noise_rate_interval[0], 0.1);
}

TEST(Audit, NamesTheClerkWhoInvertsLabelsAndLearnsFromTheOthers) {
  const Dataset clean = mixed(900, 3);
  Dataset data = clean;
  std::vector<std::string> clerks;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    clerks.emplace_back(1, static_cast<char>('A' + row % 5));
    if (clerks.back() == "C") data.labels.codes[row] = (data.labels.codes[row] + 1) % 3;
  }
  data.sources = Table({Column::text("clerk", clerks)});
  const Audit audit = audit_of(data);
  ASSERT_EQ(audit.findings.size(), 1U);
  EXPECT_EQ(audit.findings[0].kind, FindingKind::kSource);
  EXPECT_EQ(audit.findings[0].column, "clerk");
  EXPECT_THAT(audit.verdict, HasSubstr("'clerk' is 'C'"));
  EXPECT_GT(share_wrong(data, clean, std::span<const std::size_t>(audit.ranking()).first(180)),
            0.95);
  EXPECT_GT(audit.wrong_share_interval[0], 0.15);
  EXPECT_LT(audit.wrong_share_interval[0], 0.2);
}

TEST(Audit, UsesWhatTheUserKnows) {
  Dataset noisy = with_flips(mixed(400), 0.2);
  const auto errors_expected = [&](double rate) {
    return audit_of(noisy, {.rate = rate}).expected_errors().back();
  };
  EXPECT_EQ(errors_expected(0), 0);
  EXPECT_LT(errors_expected(0.02), errors_expected(0.2) - 10);
  EXPECT_LT(audit_of(noisy, {.rate = 0.2}).wrong_share_interval[1], 0.3);

  Matrix matrix(2, 2, 0.25);
  matrix(0, 0) = matrix(1, 1) = 0.75;
  EXPECT_EQ(audit_of(noisy, {.matrix = matrix}).noise_matrix, matrix);

  noisy.verified.resize(noisy.rows());
  std::fill_n(noisy.verified.begin(), 10, 1);
  const Audit audit = audit_of(noisy, {.trusted_classes = {"class 1"}});
  for (std::size_t row = 0; row < noisy.rows(); ++row) {
    EXPECT_EQ(audit.p_wrong[row] == 0, row < 10 || noisy.labels.codes[row] == 1);
  }
  EXPECT_THAT(refusal([&] { audit_of(noisy, {.rate = 0.5}); }), HasSubstr("below 0.5"));
  EXPECT_THAT(refusal([&] { audit_of(noisy, {.matrix = Matrix(2, 2, 0.3)}); }),
              HasSubstr("summing to 1"));
  EXPECT_THAT(refusal([&] { audit_of(noisy, {.trusted_classes = {"other"}}); }),
              HasSubstr("'other'"));
}

TEST(Audit, KeepsAnEvenMatrixWhenTheStatedRateIsTooHigh) {
  const Audit audit = audit_of(with_flips(mixed(800), 0.1), {.rate = 0.13});
  EXPECT_NEAR(audit.noise_matrix(0, 1), 0.13, 0.05);
  EXPECT_NEAR(audit.noise_matrix(1, 0), 0.13, 0.05);
}

TEST(Audit, FlagsNothingWhenTheFeaturesSayNothing) {
  for (std::uint64_t seed = 1; seed < 7; ++seed) {
    const Audit audit = audit_of({mixed(300).features, mixed(300, 2, seed).labels});
    EXPECT_EQ(std::ranges::count(audit.flagged, 1), 0);
    EXPECT_EQ(audit.noise_rate_interval, (std::array{0.0, 0.5}));
  }
}

TEST(Audit, IsNotRuledByOneHeavyWrongLabel) {
  Dataset data = with_flips(mixed(600), 0.15);
  data.labels.codes[0] = 1 - mixed(600).labels.codes[0];
  data.weights.assign(data.rows(), 1);
  data.weights[0] = 100;
  EXPECT_LT(error_of(train(data).model, mixed(1000, 2, 1)), 0.06);
}

TEST(Audit, DoesNotLetCopiesVouchForEachOther) {
  const Dataset clean = mixed(300);
  const Dataset noisy = with_flips(clean, 0.2);
  std::vector<std::size_t> copies(4 * clean.rows());
  for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = i % clean.rows();
  const Audit audit = audit_of(noisy.take(copies));
  EXPECT_NEAR(audit.noise_rate, share_wrong(noisy, clean, copies), 0.04);
  const std::vector<std::size_t> ranking = audit.ranking();
  EXPECT_GT(share_wrong(noisy.take(copies), clean.take(copies), std::span(ranking).first(160)),
            0.9);
}

TEST(Audit, LearnsFromPatternsThatRepeatByNature) {
  const Dataset clean = long_servedio(4000);
  const Dataset noisy = with_flips(clean, 0.1);
  const Fit fit = train(noisy);
  EXPECT_LT(error_of(fit.model, long_servedio(4000, 1)), 0.01);
  const std::vector<std::size_t> ranking = fit.audit.value().ranking();
  EXPECT_GT(share_wrong(noisy, clean, std::span(ranking).first(350)), 0.95);
}

TEST(Audit, SaysThatItCannotJudgeATinyClass) {
  Dataset data = with_flips(mixed(300), 0.1);
  data.labels.classes.emplace_back("rare");
  data.labels.codes[0] = data.labels.codes[1] = 2;
  const Audit audit = audit_of(data);
  EXPECT_THAT(audit.notes, Contains(HasSubstr("could not judge the labels 'rare'")));
  EXPECT_EQ(audit.suggested[0], 2);
}

TEST(Audit, CoversRowsThatTrainingLeftOut) {
  const Dataset clean = mixed(400);
  Dataset data = with_flips(clean, 0.1);
  data.weights.assign(data.rows(), 1);
  data.weights[0] = 0;
  data.labels.codes[0] = 1 - clean.labels.codes[0];
  data.labels.codes[1] = kMissingCode;
  const Audit audit =
      train(data, {.options = {{"drop_unlabelled", true}}, .validation = mixed(50, 2, 1)})
          .audit.value();
  ASSERT_EQ(audit.p_wrong.size(), data.rows());
  EXPECT_GT(audit.p_wrong[0], 0.5);
  EXPECT_EQ(audit.p_wrong[1], 0);
  EXPECT_EQ(audit.suggested[1], clean.labels.codes[1]);
}

TEST(Audit, FlagsRowsOfNoWeightWithTheSameCaution) {
  const Dataset data = with_flips(mixed(400), 0.2);
  const Fit fit = train(data);
  const Context context({1});
  const TrainingSet rows(data, nullptr, {}, context);
  const auto flags = [&](double odds_to_flag) {
    Audit audit = fit.audit.value();
    const RowJudge judge(rows.problem(), audit.noise_matrix, odds_to_flag, context);
    judge_left_out_rows(audit, judge, fit.model, data, {}, {});
    return std::ranges::count(audit.flagged, 1);
  };
  EXPECT_GT(flags(1), 40);
  EXPECT_EQ(flags(1e9), 0);
}

TEST(Audit, KeepsTheWholeCommitteeAtAnyRateOfNoise) {
  const Dataset data = with_flips(mixed(600), 0.02);
  const auto trees = [&](double rate) {
    TrainSettings settings{.options = {{"rounds", 5}}};
    settings.knowledge.rate = rate;
    return train(data, settings).model.trees();
  };
  for (const double rate : {0.0201, 0.021, 0.025}) EXPECT_EQ(trees(rate), trees(0.1)) << rate;
}

TEST(Audit, TakesAFittedModelOrTheUsersOwnProbabilities) {
  const Dataset training = with_flips(mixed(1000), 0.1);
  const Dataset clean = mixed(1000, 2, 1);
  const Dataset batch = with_flips(clean, 0.25, 1);
  const Model model = train(training).model;
  const Matrix own =
      samples::fit(training, "logitboost", {{"leaves", 4}}).probabilities(batch.features);
  for (const Audit& audit : {audit_new_rows(model, batch), audit_probabilities(batch, own)}) {
    const std::vector<std::size_t> ranking = audit.ranking();
    EXPECT_NEAR(audit.noise_rate, share_wrong(batch, clean, ranking), 0.03);
    EXPECT_GT(share_wrong(batch, clean, std::span(ranking).first(200)), 0.95);
  }
  const std::array one_row{audit_new_rows(model, batch).ranking().front()};
  EXPECT_GT(audit_new_rows(model, batch.take(one_row)).p_wrong.at(0), 0.5);
  EXPECT_LT(audit_new_rows(model, clean.take(one_row)).p_wrong.at(0), 0.05);
  EXPECT_THAT(refusal([&] { audit_probabilities(batch, Matrix(1000, 2, 0.2)); }),
              HasSubstr("row 1"));
}

TEST(Folds, KeepGroupsTogetherAndTimeUnbroken) {
  const Context context({1});
  Dataset data = mixed(200);
  for (std::size_t row = 0; row < data.rows(); ++row)
    data.groups.push_back(static_cast<std::int64_t>(row % 20));
  const TrainingSet grouped(data, nullptr, {}, context);
  const Folds by_group(grouped.problem(), 5, context);
  std::set<std::size_t> used;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    EXPECT_EQ(by_group.of(row), by_group.of(row % 20));
    used.insert(by_group.of(row));
  }
  EXPECT_EQ(used.size(), 5U);

  Dataset timed = mixed(200);
  for (std::size_t row = 0; row < timed.rows(); ++row)
    timed.times.push_back(-static_cast<double>(row));
  const TrainingSet ordered(timed, nullptr, {}, context);
  const Folds by_time(ordered.problem(), 5, context);
  for (std::size_t row = 0; row < timed.rows(); ++row) EXPECT_EQ(by_time.of(row), 4 - row / 40);

  data.groups.assign(data.rows(), 7);
  EXPECT_THAT(refusal([&] { train(data); }), HasSubstr("one group"));
}

}  // namespace
}  // namespace sturdyboost

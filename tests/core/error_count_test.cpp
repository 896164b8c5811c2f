// The count must hold whatever the model believes, so these reviews run on made-up beliefs.

#include "review/error_count.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "review/standing.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kCountedRows = 1000;
constexpr int kReviewsToCount = 150;

/// Every label is "right", and the first rows' labels are wrong.
struct CountedReview {
  CountedReview(std::uint64_t seed, std::size_t wrong_rows,
                const std::function<double(std::size_t)>& suspicion)
      : wrong(wrong_rows) {
    ledger.apply(ledger.numbering().describe_rest(seed));
    for (std::size_t row = 0; row < kCountedRows; ++row)
      beliefs.suspicion.push_back(static_cast<float>(suspicion(row)));
    beliefs.doubt = beliefs.suspicion;
    beliefs.p_wrong.assign(beliefs.suspicion.begin(), beliefs.suspicion.end());
  }

  std::vector<Proposal> propose(std::size_t count) {
    constexpr ReviewGoal kGoal = ReviewGoal::kFixAndCount;
    const Outlook outlook = outlook_of(beliefs, ledger, kGoal);
    const ReviewProgress progress{.checked = ledger.taken().size(), .advice = {}};
    ledger.apply(choose_batch(beliefs, ledger, outlook, progress, kGoal, count));
    return ledger.pending();
  }

  void answer(std::size_t row, bool can_tell = true) {
    const std::string label = row < wrong ? "other" : "right";
    ledger.apply(AnswersRecord{"", {row}, {can_tell ? std::optional(label) : std::nullopt}});
  }

  void check(std::size_t count) {
    for (const Proposal& proposal : propose(count)) answer(proposal.row);
  }

  [[nodiscard]] bool holds() const {
    const auto [low, high] = ErrorCount(ledger).interval;
    return low <= static_cast<double>(wrong) && static_cast<double>(wrong) <= high;
  }

  std::size_t wrong;
  Dataset data{{}, {std::vector<std::int32_t>(kCountedRows), {"right", "other"}}};
  Ledger ledger{data};
  Beliefs beliefs;
};

double share_of_reviews(const std::function<bool(std::uint64_t seed)>& succeeds) {
  int count = 0;
  for (int seed = 0; seed < kReviewsToCount; ++seed) count += succeeds(seed) ? 1 : 0;
  return static_cast<double>(count) / kReviewsToCount;
}

double flat_suspicion(std::size_t /*row*/) { return 0.01; }

TEST(ErrorCount, HoldsForRareAndCommonErrorsUnderGoodAndBadModels) {
  for (const std::size_t wrong : {10, 45, 250}) {
    const std::vector<std::function<double(std::size_t)>> models{
        flat_suspicion,
        [=](std::size_t row) { return row < 2 * wrong && row % 7 != 0 ? 0.5 : 0.02; },
        [=](std::size_t row) { return row < wrong ? 0.001 : 0.3; }};
    for (const auto& model : models) {
      const auto holds = [&](std::uint64_t seed) {
        // Ties between suspects go to the first rows, which would find the errors at no cost.
        CountedReview review(seed, wrong, [&](std::size_t row) {
          return model(row) + 1e-6 * static_cast<double>(row);
        });
        for (int batch = 0; batch < 3; ++batch) review.check(40);
        return review.holds();
      };
      EXPECT_GE(share_of_reviews(holds), 0.9)
          << wrong << " wrong, model " << &model - models.data();
    }
  }
}

TEST(ErrorCount, IsUnbiasedUnderAModelThatSuspectsTheWrongRows) {
  double mean = 0;
  for (int seed = 0; seed < kReviewsToCount; ++seed) {
    CountedReview review(seed, 300, [](std::size_t row) { return row < 200 ? 0.1 : 0.6; });
    for (int batch = 0; batch < 3; ++batch) review.check(40);
    mean += ErrorCount(review.ledger).estimate / kReviewsToCount;
  }
  EXPECT_NEAR(mean, 300, 20);
}

TEST(ErrorCount, TheAnytimeBoundHoldsForOneWhoStopsWhenItLooksBest) {
  const auto never_fails = [](std::uint64_t seed) {
    CountedReview review(seed, 50, [](std::size_t row) { return row < 50 ? 0.009 : 0.01; });
    for (int batch = 0; batch < 15; ++batch) {
      review.check(20);
      if (ErrorCount(review.ledger).anytime_most < 50) return false;
    }
    return true;
  };
  EXPECT_GE(share_of_reviews(never_fails), 0.95);
}

TEST(ErrorCount, AllowsForErrorsThatReviewersCannotTellOrPassOver) {
  for (const bool says_so : {true, false}) {
    const auto holds = [&](std::uint64_t seed) {
      CountedReview review(seed, 200, [](std::size_t row) { return row < 200 ? 0.2 : 0.21; });
      for (const Proposal& proposal : review.propose(200)) {
        if (proposal.row >= 150 || says_so) review.answer(proposal.row, proposal.row >= 150);
      }
      return review.holds();
    };
    EXPECT_GE(share_of_reviews(holds), 0.93);
  }
}

TEST(ErrorCount, DrawsThatWereNotReachedDoNotWidenIt) {
  CountedReview review(0, 100, flat_suspicion);
  review.check(100);
  const ErrorCount before(review.ledger);
  review.propose(100);
  EXPECT_EQ(ErrorCount(review.ledger).interval, before.interval);
}

TEST(ErrorCount, WithoutASurpriseItStillAllowsForTheRuleOfThree) {
  CountedReview review(0, 0, [](std::size_t /*row*/) { return 0.0; });
  review.check(200);
  const ErrorCount count(review.ledger);
  EXPECT_EQ(count.interval[0], 0);
  EXPECT_GT(count.interval[1], 2.9 * 800 / static_cast<double>(count.draws));
  EXPECT_LT(count.anytime_most, 5.0 * 1000 / static_cast<double>(count.draws));
}

TEST(ErrorCount, IsExactOnceEveryRowIsChecked) {
  CountedReview review(0, 70, flat_suspicion);
  review.check(kCountedRows);
  const ErrorCount count(review.ledger);
  EXPECT_EQ(count.interval, (std::array{70.0, 70.0}));
  EXPECT_EQ(count.estimate, 70);
}

}  // namespace
}  // namespace sturdyboost

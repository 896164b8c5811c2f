// The review's state file: no answer is lost, and none is given to the wrong row.

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <numeric>
#include <thread>

#include "review/review_log.hpp"
#include "samples.hpp"

namespace sturdyboost {
namespace {

using samples::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

class ReviewState : public testing::Test {
 protected:
  ReviewState() {
    std::filesystem::create_directories(folder);
    std::vector<std::string> names;
    names.reserve(all.rows());
    for (std::size_t row = 0; row < all.rows(); ++row)
      names.push_back("no. " + std::to_string(row));
    all.ids = Column::text("name", names);
    data = all.take(rows_from(0, 120));
  }
  ~ReviewState() override { std::filesystem::remove_all(folder); }

  static std::vector<std::size_t> rows_from(std::size_t first, std::size_t end) {
    std::vector<std::size_t> rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
  }
  static void confirm(Review& review, std::size_t count, const std::string& reviewer = "") {
    for (const Proposal& each : review.next(count))
      review.answer(std::array{Answer{each.row, review.data().labels.codes[each.row]}}, reviewer);
  }
  [[nodiscard]] Review open(const Dataset& given, std::uint64_t seed = 0) const {
    return Review::open(path, given, {.options = {{"rounds", std::int64_t{3}}}, .seed = seed}, {1});
  }
  [[nodiscard]] std::string refusal_of(const Dataset& given) const {
    return refusal([&] { std::ignore = open(given); });
  }
  [[nodiscard]] std::string stored() const {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  void store(const std::string& bytes) const { std::ofstream(path, std::ios::binary) << bytes; }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("sturdyboost-review-" + std::to_string(::getpid()));
  std::filesystem::path path = folder / "state";
  Dataset all = samples::mixed(160);
  Dataset data;
};

TEST_F(ReviewState, AResumedReviewGoesOnAsTheFirstWouldHave) {
  Review first = open(data, 7);
  confirm(first, 20);
  const std::vector<Proposal> pending = first.next(10);
  Review unbroken = first.snapshot();
  Review resumed = open(data);
  EXPECT_EQ(resumed.pending(), pending);
  for (Review* review : {&unbroken, &resumed}) confirm(*review, 10);
  EXPECT_EQ(resumed.next(10), unbroken.next(10));
  EXPECT_EQ(resumed.audit().p_wrong, unbroken.audit().p_wrong);
  EXPECT_EQ(resumed.history().at(1).wrong_share_interval,
            unbroken.history().at(1).wrong_share_interval);
}

TEST_F(ReviewState, AFileThatIsCutAnywhereKeepsItsWholeRecords) {
  Review review = open(data);
  review.answer(std::array{Answer{3, 0}, Answer{4, 1}});
  const std::size_t after_first = stored().size();
  review.answer(std::array{Answer{5, 0}, Answer{6, 1}});
  const std::string whole = stored();
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    ReviewLog log(data);
    log.take_in(std::string_view(whole).substr(0, size), "state");
    const std::size_t records =
        (size + 1 >= after_first ? 1 : 0) + (size + 1 >= whole.size() ? 1 : 0);
    ASSERT_EQ(log.ledger().answers().size(), 2 * records) << size;
  }
  for (const std::size_t size :
       {std::size_t{9}, std::size_t{40}, after_first - 1, after_first + 30}) {
    store(whole.substr(0, size));
    open(data).answer(std::array{Answer{7, 0}});
    EXPECT_EQ(open(data).answers().size(), size > 40 ? 3 : 1) << size;
  }
}

TEST_F(ReviewState, AFullDiskRefusesTheAnswerAndSpoilsNothing) {
  Review review = open(data);
  confirm(review, 3);
  const std::string before = stored();
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{before.size() + 20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  bool was_refused = false;
  try {
    review.answer(std::array{Answer{0, 1}}, "ann");
  } catch (const std::system_error&) {
    was_refused = true;
  }
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(was_refused);
  EXPECT_EQ(stored(), before);
  EXPECT_EQ(review.answers().size(), 3);
  review.answer(std::array{Answer{0, 1}}, "ann");
  EXPECT_EQ(open(data).answers().size(), 4);
}

TEST_F(ReviewState, ReviewsThatShareAFileKeepEachOthersAnswers) {
  const auto work = [&](const std::string& reviewer) {
    Review review = open(data);
    for (int batch = 0; batch < 5; ++batch) confirm(review, 6, reviewer);
  };
  std::thread other(work, "ann");
  work("bo");
  other.join();
  Review watcher = open(data);
  EXPECT_EQ(watcher.answers().size(), 60);
  EXPECT_FALSE(watcher.refresh());
  open(data).undo("ann");
  EXPECT_TRUE(watcher.refresh());
  EXPECT_EQ(watcher.answers().size(), 59);
}

TEST_F(ReviewState, AnswersFollowTheIdentifierThroughAddedAndReorderedRows) {
  Review review = open(data);
  confirm(review, 40);
  const double most_before = review.progress().errors_left_interval[1];
  std::vector<std::size_t> rows = rows_from(0, 160);
  std::ranges::reverse(rows);
  Review later = open(all.take(rows));
  for (const SignedAnswer& answer : review.answers())
    EXPECT_EQ(later.answer_to(159 - answer.row), answer.label);
  EXPECT_THAT(later.notes(), ElementsAre(HasSubstr("another order"), HasSubstr("gained 40 rows")));
  EXPECT_GE(later.progress().errors_left_interval[1], std::min(most_before, 20.0) + 40);
  confirm(later, 10);
  EXPECT_EQ(open(all).answers().size(), 50);
  EXPECT_THAT(refusal([&] { review.refresh(); }), HasSubstr("identifies only 120"));
}

TEST_F(ReviewState, OtherDataIsRefusedWithTheCause) {
  std::ignore = open(data);
  const std::string before = stored();
  EXPECT_THAT(refusal_of(all.take(rows_from(1, 120))),
              HasSubstr("column 'name' identifies only 119"));
  Dataset changed = data;
  changed.labels.codes[7] ^= 1;
  EXPECT_THAT(refusal_of(changed), HasSubstr("labels as first given"));
  changed = data;
  std::vector<Column> columns = data.features.columns();
  columns[2] = Column::numbers("x2", std::vector(120, 1.0));
  changed.features = Table(columns);
  EXPECT_THAT(refusal_of(changed), HasSubstr("values in column 'x2' have changed"));
  changed = all.take(rows_from(1, 121));
  changed.ids.reset();
  EXPECT_THAT(refusal_of(changed), HasSubstr("another order"));
  changed = all;
  changed.ids.reset();
  EXPECT_THAT(refusal_of(changed), HasSubstr("the review is of 120 rows, but the data has 160"));
  EXPECT_EQ(stored(), before);

  changed = data;
  columns.erase(columns.begin() + 2);
  changed.features = Table(columns);
  EXPECT_EQ(refusal_of(changed), "no error");
}

TEST_F(ReviewState, ADamagedNewerOrForeignFileIsRefusedAndLeftAlone) {
  open(data).answer(std::array{Answer{3, 0}}, "ann");
  std::string edited = stored();
  edited.replace(edited.find("ann"), 3, "bob");
  for (const auto& [bytes, cause] : {std::pair{edited, "line 3 of"},
                                     {"sturdyboost review 2\n", "needs a newer sturdyboost"},
                                     {"x,label\n1,a\n", "not the state file"},
                                     {"x", "not the state file"}}) {
    store(bytes);
    EXPECT_THAT(refusal_of(data), HasSubstr(cause));
    EXPECT_EQ(stored(), bytes);
  }
  path = folder;
  EXPECT_THAT(refusal_of(data), HasSubstr("not an ordinary file"));
  path = folder / "absent" / "state";
  EXPECT_THAT(refusal_of(data), HasSubstr("no such folder"));
}

TEST_F(ReviewState, SavingNeverReplacesAnswersAndRescuesThoseOfALostFile) {
  Review review = open(data);
  confirm(review, 2);
  Review stale = review.snapshot();
  confirm(review, 2);
  EXPECT_THAT(refusal([&] { stale.save(path); }), HasSubstr("would be lost"));
  store("");
  EXPECT_THAT(refusal([&] { confirm(review, 1); }), HasSubstr("replaced or cut short"));
  path = folder / "rescued";
  review.attach(path);
  confirm(review, 1);
  EXPECT_EQ(open(data).answers().size(), 5);
}

}  // namespace
}  // namespace sturdyboost

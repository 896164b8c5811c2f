#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "select/problem.hpp"

namespace sturdyboost {

/// More rows than this with one text are taken to share a stock phrase.
inline constexpr std::size_t kMostCopiesOfText = 8;

/// A problem that knows its records: which rows are exact or near copies of one another.
class ProblemWithRecords {
 public:
  /// `text_keys`, unless empty, has a key for each row that near copies of its texts share.
  ProblemWithRecords(const Problem& problem, const Context& context,
                     std::span<const std::uint64_t> text_keys = {});
  ProblemWithRecords(const ProblemWithRecords&) = delete;
  ProblemWithRecords& operator=(const ProblemWithRecords&) = delete;

  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
  std::vector<std::uint64_t> records_;
};

/// Divides a problem's rows into folds with about equal shares of each class.
///
/// A row must not be judged by a model that saw its label, so copies of a record stay together, as
/// do the rows of a group. Rows that merely happen to be alike are independent evidence about each
/// other, and are spread out. If there are times, each fold is one stretch of time.
class Folds {
 public:
  /// There may be too few independent rows for `count` folds. The folds depend on `problem.seed`.
  Folds(const Problem& problem, std::size_t count, const Context& context);

  /// Throws if nothing can be held out.
  static Folds at_least_two(const Problem& problem, std::size_t count, const Context& context);

  /// Below 2 if nothing can be held out.
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t of(std::size_t row) const { return folds_[row]; }

  /// The problem's weights, with those of the fold or else of all the other rows set to 0.
  [[nodiscard]] std::vector<double> weights_without(std::size_t fold) const {
    return select(fold, false);
  }
  [[nodiscard]] std::vector<double> weights_within(std::size_t fold) const {
    return select(fold, true);
  }

 private:
  [[nodiscard]] std::vector<double> select(std::size_t fold, bool within) const;

  std::span<const double> weights_;
  std::size_t count_ = 0;
  std::vector<std::uint8_t> folds_;
};

}  // namespace sturdyboost

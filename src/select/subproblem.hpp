#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "select/problem.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {

/// A problem cut down to a sample of its training rows, or left as it is if it has few enough.
class Subproblem {
 public:
  Subproblem(const Problem& whole, std::size_t most_rows, const Context& context);
  Subproblem(const Subproblem&) = delete;
  Subproblem& operator=(const Subproblem&) = delete;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// For work on `problem()`.
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] bool is_whole() const { return !data_; }
  /// Over all workers.
  [[nodiscard]] std::size_t rows() const { return sample_.size(); }
  /// The whole problem's rows that were taken.
  [[nodiscard]] const RowSample& sample() const { return sample_; }

 private:
  Problem problem_;
  Context context_;
  RowSample sample_;
  Table table_;
  std::optional<BinnedData> data_;
  std::vector<std::int32_t> labels_;
  std::vector<double> weights_;
  std::vector<std::uint8_t> verified_;
  std::vector<std::int64_t> groups_;
  std::vector<double> times_;
  std::vector<std::uint64_t> records_;
};

/// The scores of the sampled rows.
Scores sample_scores(const Scores& scores, const RowSample& sample);

}  // namespace sturdyboost

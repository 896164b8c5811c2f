#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "select/problem.hpp"

namespace sturdyboost {

/// Labelled rows, and the scores that they got from models that never saw those labels.
struct Evidence {
  /// Takes a sample of the rows that have weight, the same on every worker of a team. Copies of
  /// a record become one heavy row.
  Evidence(const Problem& problem, std::span<const Scores> held_out, const Context& context);

  /// Linear scores fit the labels' odds less well, so the labels say less about the noise.
  void allow_for_linear_scores() {
    is_linear = true;
    worth /= 2;
  }

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  /// Beside rare classes, most rows of the commonest say nothing. It counts up to twice the others.
  [[nodiscard]] double telling_share() const;
  /// By how many standard deviations the scores favour the given labels more than chance would.
  [[nodiscard]] double signal() const;

  std::size_t classes;
  std::vector<Scores> members;
  std::vector<std::int32_t> labels;
  /// With mean 1.
  std::vector<double> weights;
  /// The weight of the rows that are a fair sample of the table. The others are verified rows.
  double fair_weight = 0;
  /// How many rows of equal weight would say as much (Kish's effective sample size).
  double independent_rows = 0;
  /// How much of an independent observation a unit of weight is.
  double worth = 1;
  /// Empty, or one for each row.
  std::vector<std::uint8_t> verified;
  /// No member has trees, which could bend the scores to fit the labels' odds.
  bool is_linear = false;
  /// The one member's scores are believed to be the log-odds of the true class already.
  bool is_calibrated = false;
  /// The same, but for a constant: the classes' shares may be other than the scores expect.
  bool is_shifted = false;

 private:
  void weigh(std::size_t fair_rows, const Context& context);
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/audit.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "audit/examination.hpp"

namespace sturdyboost {

/// Judges one label at a time by Bayes' rule.
///
/// A label may have been flipped at random, as the noise matrix says. It may also be a labeller's
/// slip on a hard case, which the labels cannot count. That is given a small fixed chance, which
/// orders the suspects but flags none.
class RowJudge {
 public:
  RowJudge(const Problem& problem, Matrix noise, double odds_to_flag, const Context& context);

  struct Ruling {
    /// The chance that the label was flipped at random.
    double flipped;
    /// The chance that it is wrong in either way.
    double wrong;
    std::int32_t suggested;
  };
  /// `best` and `plainer` are the chances of each true class, as in `Opinions`.
  [[nodiscard]] Ruling rule(std::int32_t label, std::span<const double> best,
                            std::span<const double> plainer) const;

 private:
  Matrix noise_;
  double odds_to_flag_;
  /// For each label, the chance that a row of another class slips into it.
  std::vector<double> slips_;
};

/// An audit with its results by row, its rate and its interval.
Audit judge_labels(const Examination& examination);

/// Extends the audit of the `kept` rows of `data` to all its rows. The model, which was trained on
/// the kept ones alone, judges the others; a row with no label gets its prediction as suggestion.
void judge_left_out_rows(Audit& audit, const RowJudge& judge, const Model& model,
                         const Dataset& data, std::span<const std::size_t> kept,
                         const Runtime& runtime);

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/table.hpp>

#include <span>
#include <string>
#include <vector>

#include "data/value_index.hpp"
#include "linear/ridge_descent.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {

/// How much likelier each class is in each of very many categories than in the whole table.
class LevelScorer {
 public:
  /// `log_ratios` has `outputs` for each level.
  LevelScorer(std::vector<std::string> levels, std::vector<float> log_ratios, std::size_t outputs);
  LevelScorer(const LevelScorer&) = delete;
  LevelScorer(LevelScorer&&) = default;

  /// Also gives each row's scores from the other folds, so that no label leaks into its own row.
  static std::pair<LevelScorer, Scores> fit(std::span<const std::string> levels,
                                            const Column& column, const FoldedRows& rows,
                                            const Context& context);

  /// NaN for any other value.
  [[nodiscard]] Scores score(const Column& column, const Context& context) const;
  [[nodiscard]] const std::vector<float>& log_ratios() const { return log_ratios_; }

 private:
  /// Each row's level, or `kMissingCode`.
  [[nodiscard]] std::vector<std::int32_t> find(const Column& column) const;

  std::vector<std::string> levels_;
  ValueIndex index_;
  std::vector<float> log_ratios_;
  std::size_t outputs_;
};

}  // namespace sturdyboost

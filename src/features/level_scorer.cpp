#include "features/level_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "select/losses.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// Levels by classes: the weight of the rows outside one fold, summed over a team.
Matrix weights_by_level(std::span<const std::int32_t> found, std::size_t levels,
                        const FoldedRows& rows, std::size_t left_out, const Context& context) {
  const double unit = unit_for_shares(context, rows.weights);
  std::vector<std::int64_t> sums(levels * rows.classes);
  for (std::size_t row = 0; row < found.size(); ++row) {
    if (found[row] != kMissingCode && rows.folds[row] != left_out)
      sums[found[row] * rows.classes + rows.labels[row]] += to_fixed(rows.weights[row] * unit);
  }
  context.sum_over_team(sums);
  Matrix weights(levels, rows.classes);
  std::ranges::transform(sums, weights.values().begin(),
                         [unit](std::int64_t sum) { return from_fixed(sum) / unit; });
  return weights;
}

/// Shrinks each level's shares of the classes towards the table's, by as much as the levels are
/// seen to be alike: the method of moments for a Dirichlet prior.
class Shrinkage {
 public:
  Shrinkage(const Matrix& weights, std::vector<double> shares) : shares_(std::move(shares)) {
    const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    for (double& share : shares_) share = (share + 0.5) / (total + 0.5 * shares_.size());
    double excess = 0;
    double pairs = 1e-9;
    for (std::size_t level = 0; level < weights.rows(); ++level) {
      const auto own = weights.row(level);
      const double rows = std::accumulate(own.begin(), own.end(), 0.0);
      if (rows <= 1) continue;
      for (std::size_t k = 0; k < own.size(); ++k) {
        const double gap = own[k] - rows * shares_[k];
        excess += gap * gap / (rows * shares_[k]) / static_cast<double>(own.size() - 1);
      }
      excess -= 1;
      pairs += rows - 1;
    }
    prior_rows_ = 1 / std::clamp(excess / pairs, 0.002, 0.7) - 1;
  }

  [[nodiscard]] float log_ratio(std::span<const double> own, std::size_t output) const {
    const auto log_lift = [&](std::size_t k) {
      return math::log(own[k] / shares_[k] + prior_rows_);
    };
    if (own.size() == 2) return static_cast<float>(log_lift(1) - log_lift(0));
    return static_cast<float>(log_lift(output) -
                              math::log(std::accumulate(own.begin(), own.end(), prior_rows_)));
  }

 private:
  std::vector<double> shares_;
  double prior_rows_;
};

}  // namespace

LevelScorer::LevelScorer(std::vector<std::string> levels, std::vector<float> log_ratios,
                         std::size_t outputs)
    : levels_(std::move(levels)), log_ratios_(std::move(log_ratios)), outputs_(outputs) {
  for (std::int32_t level = 0; level < std::ssize(levels_); ++level)
    index_.add(levels_[level], level);
}

std::pair<LevelScorer, Scores> LevelScorer::fit(std::span<const std::string> levels,
                                                const Column& column, const FoldedRows& rows,
                                                const Context& context) {
  constexpr std::size_t kMostCounts = 30'000'000;
  levels = levels.first(std::min(levels.size(), kMostCounts / rows.classes));
  LevelScorer scorer({levels.begin(), levels.end()}, {}, rows.outputs());
  const std::vector<std::int32_t> found = scorer.find(column);
  const Matrix all = weights_by_level(found, levels.size(), rows, rows.fold_count, context);
  const Shrinkage shrinkage(all, class_weights(rows.labels, rows.classes, rows.weights, context));
  for (std::size_t level = 0; level < levels.size(); ++level) {
    for (std::size_t k = 0; k < rows.outputs(); ++k)
      scorer.log_ratios_.push_back(shrinkage.log_ratio(all.row(level), k));
  }

  Scores held_out(rows.size(), std::vector<double>(rows.outputs(), NAN));
  for (std::size_t fold = 0; fold < rows.fold_count; ++fold) {
    context.checkpoint();
    const Matrix others = weights_by_level(found, levels.size(), rows, fold, context);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows.folds[row] != fold || found[row] == kMissingCode) continue;
      for (std::size_t k = 0; k < rows.outputs(); ++k)
        held_out[k][row] = shrinkage.log_ratio(others.row(found[row]), k);
    }
  }
  return {std::move(scorer), std::move(held_out)};
}

Scores LevelScorer::score(const Column& column, const Context& /*context*/) const {
  const std::vector<std::int32_t> found = find(column);
  Scores scores(found.size(), outputs_);
  for (std::size_t k = 0; k < outputs_; ++k) {
    std::ranges::transform(found, scores[k], [&](std::int32_t level) {
      return level == kMissingCode ? NAN : log_ratios_[level * outputs_ + k];
    });
  }
  return scores;
}

std::vector<std::int32_t> LevelScorer::find(const Column& column) const {
  std::vector<std::int32_t> by_code{kMissingCode};
  for (const std::string& category : column.categories())
    by_code.push_back(index_.find(category).value_or(kMissingCode));
  std::vector<double> values(column.rows());
  column.read(0, values);
  std::vector<std::int32_t> found(values.size());
  std::ranges::transform(values, found.begin(), [&](double value) {
    return is_coded(column.kind()) ? by_code[static_cast<std::size_t>(value + 1)]
                                   : index_.find(value).value_or(kMissingCode);
  });
  return found;
}

}  // namespace sturdyboost

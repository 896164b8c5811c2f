#pragma once

#include <cstddef>
#include <vector>

#include "boost/booster.hpp"
#include "boost/log_loss.hpp"
#include "tree/histogram.hpp"

namespace sturdyboost {

/// Logistic regression on each number's rank and each category, by steepest descent, so that
/// stopping early shrinks it as a ridge penalty would. Trees need many rows to learn a slope.
///
/// Each feature's effect is a staircase, held as one tree, so the model is still a sum of trees.
class LinearBooster final : public Booster {
 public:
  /// `noise` is as for `LogLoss`.
  LinearBooster(const Problem& problem, const Matrix& noise, const Context& context);

  std::optional<Status> step() override;
  [[nodiscard]] double loss(const Scorer& scorer, const Scores& scores) const override {
    return loss_.mean(scorer, scores);
  }
  void mark() override { marked_ = fit_.ensemble; }
  [[nodiscard]] Ensemble marked() const override { return marked_; }

 private:
  struct Staircase {
    /// Where the feature's cells start in a histogram's plane.
    std::size_t first_cell;
    std::vector<std::size_t> leaf_of_bin;
    /// Each leaf's standardised rank. Missing values and categories have none: they move freely.
    std::vector<double> ranks = {};
  };

  void add_staircase(std::uint32_t feature, std::size_t first_cell);
  void sum_histogram(std::span<const SumCell* const> planes);
  /// Sets `moves_` to the direction of steepest descent, and returns the loss's fall along it.
  double find_direction();

  LogLoss loss_;
  Gradients gradients_;
  RowSet rows_;
  HistogramBuilder builder_;
  Histogram histogram_;
  double total_weight_;
  /// One of each for every tree of the fit.
  std::vector<Staircase> staircases_;
  std::vector<Tree> moves_;
  Ensemble marked_;
};

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "select/losses.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

struct RoundLimits {
  std::size_t rounds = 100;
  /// Rounds without a better validation loss before training stops.
  std::size_t patience = 50;
};

/// A fit in progress, which grows a round at a time.
class Booster {
 public:
  /// Every row's scores start at `base`.
  Booster(const Problem& problem, const std::vector<double>& base, Context context);
  Booster(const Booster&) = delete;
  Booster& operator=(const Booster&) = delete;
  virtual ~Booster() = default;

  /// Tries to add a round. Returns the reason if there can be no further one.
  virtual std::optional<Status> step() = 0;

  /// What early stopping minimises: the error, unless the scores are log-odds.
  [[nodiscard]] virtual double loss(const Scorer& scorer, const Scores& scores) const {
    return scorer.error(scores);
  }

  /// Before any round: boosts on top of these scores, which the ensemble will not include.
  void start_from(const Scores& scores) { fit_.scores = scores.copy(); }

  /// Steps until a limit is reached, and hands over the fit.
  BoosterFit run(const RoundLimits& limits);

  [[nodiscard]] const BoosterFit& fit() const { return fit_; }
  /// Notes the model as it stands, for `marked` to return after further steps.
  virtual void mark() { marked_rounds_ = fit_.ensemble.rounds(); }
  [[nodiscard]] virtual Ensemble marked() const;

 protected:
  void add_round(std::vector<Tree> trees);
  /// Adds a round in which one tree, of weighted error `error`, gets `weight` votes.
  void add_vote(Tree tree, double weight, double error);
  /// Of the model so far.
  [[nodiscard]] double training_error() const;
  /// The last word on the fit, after any rewinding.
  virtual void finish() {}

  Problem problem_;
  Context context_;
  BoosterFit fit_;

 private:
  void confirm_perfect();
  void rewind();

  std::size_t marked_rounds_ = 0;
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstdint>
#include <limits>
#include <vector>

#include "boost/booster.hpp"
#include "boost/log_loss.hpp"
#include "tree/grower.hpp"

namespace sturdyboost {

struct NewtonOptions {
  TreeOptions tree = {};
  double learning_rate = 0.1;
  /// Friedman, Hastie and Tibshirani's bound on a row's working response. It makes the pull of a
  /// badly misclassified row fade.
  double response_limit = std::numeric_limits<double>::infinity();
  /// Starts from the classes' shares rather than from even odds.
  bool from_prior = true;
  /// One tree a round for all classes, in place of one for each.
  bool joint_trees = false;
  /// As for `LogLoss`.
  Matrix noise = {};
};

/// LogitBoost: Newton steps on the log loss, with trees fitted to its first two derivatives.
class NewtonBooster final : public Booster {
 public:
  NewtonBooster(const Problem& problem, NewtonOptions options, const Context& context);

  std::optional<Status> step() override;
  [[nodiscard]] double loss(const Scorer& scorer, const Scores& scores) const override {
    return loss_.mean(scorer, scores);
  }

 private:
  Tree grow(TreeGrower& grower, std::size_t target);

  NewtonOptions options_;
  LogLoss loss_;
  Gradients gradients_;
  /// Several if the classes' trees are grown side by side.
  std::vector<TreeGrower> growers_;
  std::uint64_t steps_ = 0;
};

}  // namespace sturdyboost

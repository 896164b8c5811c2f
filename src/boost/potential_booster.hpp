#pragma once

#include <cstdint>

#include "boost/booster.hpp"
#include "boost/potentials.hpp"
#include "boost/weak_learner.hpp"

namespace sturdyboost {

/// How many votes a tree of weighted error r gets.
enum class StepRule : std::uint8_t {
  /// ln((1 - r) / r) / 2 or, for K > 2 classes, SAMME's ln((1 - r) / r) + ln(K - 1).
  kAdaBoost,
  /// AdaBoost's, with the square root of r / 2 in place of r.
  kHalf,
  /// As many as minimise the potential.
  kLineSearch,
  /// 1 over the root of the round's number, for a potential with a corner, where a line search
  /// jams.
  kShrinking,
  /// None: the leaves hold their mean label, as in GentleBoost.
  kLeafMeans,
};

struct PotentialOptions {
  Potential potential;
  StepRule rule = StepRule::kLineSearch;
  double learning_rate = 1;
  TreeOptions tree = {};
};

/// Coordinate descent on a convex potential of the margins. Only AdaBoost's potential and rule
/// serve more than two classes.
class PotentialBooster final : public Booster {
 public:
  PotentialBooster(const Problem& problem, const PotentialOptions& options, const Context& context);

  std::optional<Status> step() override;

 private:
  void finish() override;
  double votes_for(const BaseClassifier& found);
  double line_search(const Tree& tree);

  PotentialOptions options_;
  WeakLearner learner_;
};

}  // namespace sturdyboost

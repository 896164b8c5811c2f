#pragma once

#include <utility>
#include <vector>

#include "features/prototypes.hpp"
#include "linear/ridge_descent.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {

/// A vote of the prototypes nearest to a vector. It finds classes that no plane could part.
struct NeighbourScorer {
  Prototypes prototypes;
  /// For each prototype, a vote for each output.
  std::vector<double> votes;
  std::vector<double> offsets;

  /// Also gives each row's scores from the votes that were learnt without it.
  static std::pair<NeighbourScorer, Scores> fit(Prototypes prototypes, const Column& vectors,
                                                const FoldedRows& rows, const Context& context);
  [[nodiscard]] Scores score(const Column& vectors, const Context& context) const;
};

}  // namespace sturdyboost

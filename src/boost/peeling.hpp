#pragma once

#include <cstdint>

#include "select/problem.hpp"

namespace sturdyboost {

/// How the rounds of the first fit vote on a row (Martinez and Gray 2016).
enum class PeelingVotes : std::uint8_t {
  /// As in the model: margin peeling.
  kAsFitted,
  /// Each with its accuracy on the training rows: weighted-misclassification peeling.
  kByAccuracy,
};

struct Peeling {
  Trainer first;
  Trainer second;
  PeelingVotes votes = PeelingVotes::kAsFitted;
  /// A row is removed if its label's lead, as a share of all the votes, is below this.
  double least_margin = 0;
};

/// Fits once, removes the rows that the fit speaks against, and fits afresh without them.
BoosterFit peel(const Peeling& peeling, const Problem& problem, const Context& context);

}  // namespace sturdyboost

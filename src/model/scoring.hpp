#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "model/ensemble.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {

/// Rows to be scored: their bins and, for linear models, the tables that those came from.
struct ScoredRows {
  const BinColumns& bins;
  const Schema& schema;
  std::span<const Table* const> tables;

  static ScoredRows of(const BinnedData& data) {
    return {data.columns(), data.schema(), data.tables()};
  }

  /// A numeric feature as a linear model sees it: 0 where missing, and never infinite.
  [[nodiscard]] std::vector<double> numbers(std::size_t feature) const;
};

/// The scores before any tree.
Scores starting_scores(const Ensemble& ensemble, const ScoredRows& rows, const Context& context);

/// Adds the trees through their gates, which are all of one kind. A branching program must start
/// with its first node; the first `skipped` trees only pass their mass on.
void add_gated_trees(std::span<const Tree> trees, const ScoredRows& rows, Scores& scores,
                     const Context& context, std::size_t skipped = 0);

/// Adds the rounds from `first` up to `end` to the scores of those before.
inline void add_rounds(const Ensemble& ensemble, std::size_t first, std::size_t end,
                       const ScoredRows& rows, Scores& scores, const Context& context) {
  add_gated_trees(ensemble.between(0, end), rows, scores, context, ensemble.trees_before(first));
}

}  // namespace sturdyboost

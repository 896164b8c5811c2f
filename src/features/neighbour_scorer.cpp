#include "features/neighbour_scorer.hpp"

#include "linear/ridge.hpp"

namespace sturdyboost {

std::pair<NeighbourScorer, Scores> NeighbourScorer::fit(Prototypes prototypes,
                                                        const Column& vectors,
                                                        const FoldedRows& rows,
                                                        const Context& context) {
  const Design design{prototypes.nearness(vectors, context)};
  const Ridge ridge = fit_ridge(design, rows, context);
  const Matrix votes = ridge.mean_weights();
  NeighbourScorer scorer{
      std::move(prototypes), {votes.values().begin(), votes.values().end()}, ridge.mean_offsets()};
  return {std::move(scorer), ridge.held_out(design, rows, context)};
}

Scores NeighbourScorer::score(const Column& vectors, const Context& context) const {
  const SparseMatrix near = prototypes.nearness(vectors, context);
  Scores scores(vectors.rows(), offsets);
  for (std::size_t row = 0; row < near.rows(); ++row) {
    for (const auto [prototype, nearness] : near.row(row)) {
      for (std::size_t k = 0; k < offsets.size(); ++k)
        scores[k][row] += nearness * votes[prototype * offsets.size() + k];
    }
  }
  return scores;
}

}  // namespace sturdyboost

#include "features/vector_scorer.hpp"

#include "linear/number_fit.hpp"

namespace sturdyboost {
namespace {

struct EntryColumns {
  explicit EntryColumns(const Column& vectors) {
    columns.reserve(vectors.width());
    for (std::size_t i = 0; i < vectors.width(); ++i)
      pointers.push_back(&columns.emplace_back(vectors.component(i)));
  }

  std::vector<Column> columns;
  std::vector<const Column*> pointers;
};

}  // namespace

std::pair<VectorScorer, Scores> VectorScorer::fit(const Column& vectors, const FoldedRows& rows,
                                                  const Context& context) {
  NumberFit fit = fit_numbers(EntryColumns(vectors).pointers, rows, context);
  return {VectorScorer{std::move(fit.slopes), std::move(fit.offsets)}, std::move(fit.held_out)};
}

Scores VectorScorer::score(const Column& vectors, const Context& context) const {
  Scores scores(vectors.rows(), offsets);
  slopes.add(EntryColumns(vectors).pointers, scores, 0, context);
  return scores;
}

}  // namespace sturdyboost

#pragma once

// Trees cannot split a text, a vector or a million categories. Each such column is summarised in a
// few numeric ones, which follow the table's own columns. Every method learns from that wider
// table.

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "data/schema.hpp"
#include "features/encoding.hpp"
#include "features/level_scorer.hpp"
#include "features/neighbour_scorer.hpp"
#include "features/vector_scorer.hpp"
#include "features/word_scorer.hpp"

namespace sturdyboost {

/// The first entries of a vector, as they are.
struct VectorEntries {
  std::size_t count = 0;

  [[nodiscard]] Scores score(const Column& vectors, const Context& context) const;
};

/// All but the first give a score for each output.
using Summariser =
    std::variant<VectorEntries, LevelScorer, WordScorer, VectorScorer, NeighbourScorer>;

struct Summary {
  /// The feature that it summarises. A summary of vectors reads a text through the encoder.
  std::size_t source;
  std::shared_ptr<const Summariser> by;
};

struct Summaries {
  std::vector<Summary> parts;
  EncoderName encoder = {};

  [[nodiscard]] bool empty() const { return parts.empty(); }
  /// Null unless the feature is a text.
  [[nodiscard]] const WordScorer* words_of(std::size_t feature) const;

  /// The wider table's schema, in which texts and vectors are ignored.
  [[nodiscard]] Schema widen(const Schema& inputs, std::size_t outputs) const;
  /// Throws if the table does not fit.
  [[nodiscard]] Table widen(const Schema& inputs, const Table& table, const Context& context) const;
};

/// The wider table, given each summary's scores.
Table with_scores(const Schema& inputs, const Table& table, std::vector<Scores> scores);

}  // namespace sturdyboost

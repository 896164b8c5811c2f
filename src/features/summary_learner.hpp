#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "features/summaries.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

/// Learns a training table's summaries. What needs no labels is done once, on construction.
class SummaryLearner {
 public:
  static bool is_needed(const Schema& inputs);

  /// The schema and the table must outlive this. `encoder` may be empty.
  SummaryLearner(const Schema& inputs, const Table& table, std::size_t classes, std::string encoder,
                 std::uint64_t seed, const Context& context);

  /// A key for each row, shared by those whose texts are near copies. Empty without a text.
  [[nodiscard]] const std::vector<std::uint64_t>& text_keys() const { return text_keys_; }
  /// Summaries that need no labels, and that are enough to tell copies of a vector.
  [[nodiscard]] Summaries outlines() const;

  struct Learnt {
    Summaries summaries;
    /// The wider table. Each row's scores come from models that did not see its label.
    Table table;
  };
  /// The problem must know its records.
  [[nodiscard]] Learnt learn(const Problem& problem, const Context& context) const;

 private:
  struct Source {
    std::size_t feature;
    std::optional<Lexicon> lexicon = std::nullopt;
    Design words = {};
    /// The column's own long vectors, or the encoder's.
    std::optional<Column> vectors = std::nullopt;
  };

  void read_texts(Source& source, std::size_t classes, const Context& context);
  [[nodiscard]] std::size_t fold_count() const;

  const Schema* inputs_;
  const Table* table_;
  std::uint64_t seed_;
  std::size_t total_rows_;
  EncoderName encoder_;
  std::vector<Source> sources_;
  std::vector<std::uint64_t> text_keys_;
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/model.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "linear/ridge.hpp"
#include "words/lexicon.hpp"

namespace sturdyboost {

/// A linear model on the terms of a text.
class WordScorer {
 public:
  /// Each term has a weight for each output, as a whole number of `step`s.
  WordScorer(Lexicon lexicon, std::vector<std::int16_t> steps, double step,
             std::vector<double> offsets);
  static WordScorer of(Lexicon lexicon, const Ridge& ridge);

  [[nodiscard]] Scores score(const Column& texts, const Context& context) const;
  /// A pair's effect is shared between its two words.
  [[nodiscard]] std::vector<WordEffect> explain(std::string_view text) const;

  [[nodiscard]] const Lexicon& lexicon() const { return lexicon_; }
  [[nodiscard]] const std::vector<std::int16_t>& steps() const { return steps_; }
  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] const std::vector<double>& offsets() const { return offsets_; }

 private:
  Lexicon lexicon_;
  std::vector<std::int16_t> steps_;
  double step_;
  std::vector<double> offsets_;
  /// The steps, laid out for multiplying.
  Lanes weights_;
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/model.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Showing people which words of a text matter.
namespace sturdyboost {

struct TellingWord {
  /// As the text first spells it.
  std::string word;
  double effect;
};

/// Up to five words that speak most for one class and, if there is a `rival`, against that one.
/// `effects` is what `Model::explain_words` gives for the text.
std::vector<TellingWord> telling_words(std::string_view text, std::span<const WordEffect> effects,
                                       std::size_t favoured,
                                       std::optional<std::size_t> rival = std::nullopt);

struct Passage {
  std::string text;
  bool is_marked;
};

/// About `bytes` of the text, from a little before the first of the `words`, with each of them
/// marked. What is left out shows as "...".
std::vector<Passage> highlighted(std::string_view text, std::span<const std::string> words,
                                 std::size_t bytes);

}  // namespace sturdyboost

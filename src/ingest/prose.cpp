#include "ingest/prose.hpp"

#include "support/row_sample.hpp"
#include "words/tokens.hpp"

#include <utility>

namespace sturdyboost {
namespace {

struct WordCount {
  double words = 0;
  double capitalised = 0;
  double numbers = 0;
};

/// The parts of an e-mail address or a path have no spaces between them, and count as one word.
void count_words(std::string_view text, Tokens& tokens, WordCount& count) {
  constexpr std::size_t kBytesExamined = 1'000;
  bool is_counted = false;
  std::size_t last_end = 0;
  for (const Token& token : tokens.split(text.substr(0, kBytesExamined))) {
    if (token.begin != std::exchange(last_end, token.end)) is_counted = false;
    if (token.kind == TokenKind::kIdeograph) count.words += 0.6;
    if (token.kind == TokenKind::kUnspaced) count.words += token.letter_count / 4.5;
    if (token.kind != TokenKind::kWord || std::exchange(is_counted, true)) continue;
    const char first = text[token.begin];
    ++(first >= '0' && first <= '9' ? count.numbers : count.words);
    count.capitalised += token.starts_with_capital ? 1 : 0;
  }
}

}  // namespace

bool is_prose(std::span<const Word> values) {
  constexpr std::size_t kValuesExamined = 500;
  constexpr std::size_t kFewPhrases = 20;
  const std::vector<std::size_t> sample = spread_rows(values.size(), kValuesExamined);
  if (sample.size() < 2) return false;
  Tokens tokens;
  WordCount count;
  std::size_t rows = 0;
  for (const std::size_t i : sample) {
    count_words(values[i].text, tokens, count);
    rows += values[i].rows;
  }
  const double words = count.words / static_cast<double>(sample.size());
  const bool repeats = rows >= 3 * sample.size();
  // The answers to a form's question are a few short phrases.
  if (repeats && values.size() <= kFewPhrases) return words >= 5;
  // Addresses and dates have numbers among a few words, and names have fewer words than titles.
  if (count.numbers > 0.8 * static_cast<double>(sample.size())) return words >= 4.5;
  const bool may_be_names = count.capitalised > 0.8 * count.words;
  return words >= (repeats || may_be_names ? 3.5 : 2);
}

}  // namespace sturdyboost

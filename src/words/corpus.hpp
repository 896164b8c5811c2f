#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "linear/sparse_matrix.hpp"
#include "words/tokens.hpp"

namespace sturdyboost {

/// A term is known only by this hash, so that a model holds no word that anyone could read.
using TermKey = std::uint32_t;

/// Texts as counts of units, and units as terms.
///
/// A unit is a word, a pair of neighbouring words, or a word's spelling. The first two are one term
/// each, and a spelling has a term for every short run of its letters.
class Corpus {
 public:
  /// A unit's place in a text: a token, or two.
  struct Use {
    std::uint32_t unit;
    std::uint32_t first_token;
    std::uint32_t last_token;
  };

  void add(std::string_view text);

  /// Texts by units. A text's entries are in order of first use, whatever the other texts are.
  [[nodiscard]] const SparseMatrix& counts() const { return counts_; }
  [[nodiscard]] std::size_t units() const { return is_spelling_.size(); }
  [[nodiscard]] bool is_spelling(std::size_t unit) const { return is_spelling_[unit] != 0; }
  [[nodiscard]] std::span<const TermKey> terms(std::size_t unit) const {
    return std::span(terms_).subspan(starts_[unit], starts_[unit + 1] - starts_[unit]);
  }

  /// Of the text that was added last.
  [[nodiscard]] std::span<const Token> last_tokens() const { return last_tokens_; }
  [[nodiscard]] std::span<const Use> last_uses() const { return uses_; }

 private:
  /// The word's unit. That of its spelling is the next.
  std::uint32_t word_unit(const Token& token);
  std::uint32_t pair_unit(std::uint64_t first, std::uint64_t second);
  void end_unit(bool is_spelling);

  Tokens tokens_;
  std::span<const Token> last_tokens_;
  std::vector<Use> uses_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> words_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> pairs_;
  std::vector<std::uint8_t> is_spelling_;
  std::vector<std::size_t> starts_{0};
  std::vector<TermKey> terms_;
  /// For each unit; all 0 between texts.
  std::vector<std::uint32_t> tally_;
  SparseMatrix counts_;
};

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

enum class TokenKind : std::uint8_t {
  kWord,       ///< letters and digits, with their marks
  kUnspaced,   ///< the same, in a script that leaves no spaces between words, such as Thai
  kIdeograph,  ///< one Chinese character or Japanese syllable, or one emoji
  kSign,       ///< any other character, such as a question mark
};

struct Token {
  /// Where it lies in the text, in bytes.
  std::uint32_t begin;
  std::uint32_t end;
  /// Where its letters lie among those of `Tokens`.
  std::uint32_t first_letter;
  std::uint32_t letter_count;
  /// Of its letters. Model files depend on it.
  std::uint64_t hash;
  TokenKind kind;
  bool starts_with_capital;
};

/// Cuts UTF-8 into tokens in lower case. Bytes that are not UTF-8 count as spaces.
class Tokens {
 public:
  /// What it returns holds until the next call.
  std::span<const Token> split(std::string_view text);

  [[nodiscard]] std::u32string_view letters(const Token& token) const {
    return std::u32string_view(letters_).substr(token.first_letter, token.letter_count);
  }

 private:
  std::vector<Token> tokens_;
  std::u32string letters_;
};

}  // namespace sturdyboost

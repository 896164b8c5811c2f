#include "words/tokens.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <boost/spirit/home/support/char_encoding/unicode/query.hpp>

#include <optional>

#include "support/random.hpp"

namespace sturdyboost {
namespace {

namespace ucd = boost::spirit::ucd;

/// A longer run of letters is cut, so that no token costs much.
constexpr std::uint32_t kMostLetters = 48;

struct Character {
  char32_t lower_case = 0;
  /// None for a space or a control.
  std::optional<TokenKind> kind = std::nullopt;
  /// An accent or a vowel sign, which belongs to the letter before it.
  bool is_mark = false;
  /// A joiner, a soft hyphen or the like, which changes no word.
  bool is_invisible = false;
};

Character ascii_character(char32_t code) {
  const char32_t lower = code | 0x20U;
  if (lower >= 'a' && lower <= 'z') return {lower, TokenKind::kWord};
  if (code >= '0' && code <= '9') return {code, TokenKind::kWord};
  return code > ' ' && code < 0x7F ? Character{code, TokenKind::kSign} : Character{};
}

TokenKind kind_of_letter(char32_t code) {
  using Script = ucd::properties;
  switch (ucd::get_script(code)) {
    case Script::han:
    case Script::hiragana:
      return TokenKind::kIdeograph;
    case Script::thai:
    case Script::lao:
    case Script::khmer:
    case Script::myanmar:
      return TokenKind::kUnspaced;
    default:
      return TokenKind::kWord;
  }
}

Character other_character(char32_t code) {
  constexpr char32_t kZeroWidthSpace = 0x200B;
  constexpr char32_t kFullWidthOffset = 0xFF01 - '!';
  if (code > 0x10FFFF || code == kZeroWidthSpace) return {};
  if (code >= 0xFF01 && code <= 0xFF5E) return ascii_character(code - kFullWidthOffset);
  if (code == U'’') return ascii_character('\'');
  const auto category = ucd::get_category(code);
  const bool selects_variant = code >= 0xFE00 && code <= 0xFE0F;
  if (category == ucd::properties::format || selects_variant) return {.is_invisible = true};
  switch (ucd::get_major_category(code)) {
    case ucd::properties::letter:
    case ucd::properties::number:
      return {static_cast<char32_t>(ucd::to_lowercase(code)), kind_of_letter(code)};
    case ucd::properties::mark:
      return {code, TokenKind::kSign, true};
    case ucd::properties::separator:
      return {};
    default:
      if (category == ucd::properties::control) return {};
      return {code,
              category == ucd::properties::other_symbol ? TokenKind::kIdeograph : TokenKind::kSign};
  }
}

/// `rest` is the text after the character. An apostrophe between letters is part of the word.
bool goes_on(const Token& token, const Character& next, std::string_view rest) {
  if (token.letter_count == kMostLetters) return false;
  if (next.lower_case == '\'' && token.kind == TokenKind::kWord && !rest.empty())
    return ascii_character(static_cast<unsigned char>(rest[0])).kind == TokenKind::kWord &&
           token.letter_count + 1 < kMostLetters;
  return next.is_mark || (next.kind == token.kind && token.kind <= TokenKind::kUnspaced);
}

}  // namespace

std::span<const Token> Tokens::split(std::string_view text) {
  tokens_.clear();
  letters_.clear();
  bool is_open = false;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const auto begin = static_cast<std::uint32_t>(at - text.data());
    const char32_t code = boost::nowide::utf::utf_traits<char>::decode(at, end);
    const Character next = code < 0x80 ? ascii_character(code) : other_character(code);
    if (next.is_invisible) continue;
    if (!next.kind) {
      is_open = false;
      continue;
    }
    const bool continues = is_open && goes_on(tokens_.back(), next, {at, end});
    if (!continues) {
      const auto first_letter = static_cast<std::uint32_t>(letters_.size());
      tokens_.push_back({begin, 0, first_letter, 0, 0, *next.kind, next.lower_case != code});
    }
    Token& token = tokens_.back();
    token.end = static_cast<std::uint32_t>(at - text.data());
    token.hash = mix(token.hash, next.lower_case);
    ++token.letter_count;
    letters_ += next.lower_case;
    is_open = true;
  }
  return tokens_;
}

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

/// The ways in which one word gets spelled.
namespace sturdyboost {

/// Without spaces, tabs, line ends and NULs at either end.
inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\0');
  };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool is_ascii(std::string_view text);
bool equals_in_any_case(std::string_view text, std::string_view word);

/// Whether a spreadsheet would run the cell. Numbers and a lone sign are harmless.
bool reads_as_formula(std::string_view cell);

/// A cell as its writer meant it: trimmed of no-break spaces too, with accents composed, and
/// without the apostrophe that keeps a spreadsheet from running it.
std::string tidied(std::string_view cell);
/// The same for all ways of writing one value: 7 and 007, true and TRUE, full-width letters.
std::string value_key(std::string_view cell);
/// As `value_key`, but blind to case as well.
std::string folded(std::string_view cell);

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    return std::hash<std::string_view>()(text);
  }
};
template <class Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/table.hpp>

#include <charconv>
#include <optional>
#include <string_view>

namespace sturdyboost::cli {

/// The value, if the whole of `text` spells one.
template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.begin(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

inline std::optional<std::size_t> parse_index(std::string_view text) {
  return parse_whole<std::size_t>(text);
}

/// A number as programs write it: "-1.5e3", "inf".
inline std::optional<double> parse_plain_number(std::string_view text) {
  return parse_whole<double>(text);
}
std::optional<double> parse_plain_number(std::string_view text, DecimalMark mark);

/// A number as people and spreadsheets write it too: "+1", "1,234.5", "(12)", "$5", "12%".
/// `text` has no space around it.
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

/// Whether `text` is a number with either decimal mark.
bool is_number(std::string_view text);

/// "true" or "false", in any case.
std::optional<bool> parse_boolean(std::string_view text);

}  // namespace sturdyboost::cli

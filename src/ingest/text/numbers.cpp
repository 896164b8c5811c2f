#include "ingest/text/numbers.hpp"

#include "ingest/text/spelling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <string>

namespace sturdyboost {
namespace {

constexpr std::array<std::string_view, 2> kMinusSigns = {"-", "\u2212"};
constexpr std::array<std::string_view, 4> kSpaces = {" ", "\u00A0", "\u202F", "\u2009"};
constexpr std::array<std::string_view, 5> kCurrencies = {"$", "\u20AC", "\u00A3", "\u00A5",
                                                         "\u20B9"};

template <class Spellings = std::initializer_list<std::string_view>>
bool take_prefix(std::string_view& text, const Spellings& prefixes) {
  for (const auto prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

/// The digits before the decimal mark, which may stand in groups of three.
std::string take_whole_part(std::string_view& text, DecimalMark mark) {
  std::string digits(take_digits(text));
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return digits;
  const std::string_view other_mark = mark == DecimalMark::kPoint ? "," : ".";
  for (auto rest = text; take_prefix(rest, {other_mark, "'"}) || take_prefix(rest, kSpaces);) {
    const auto group = take_digits(rest);
    if (group.size() != 3) break;
    digits += group;
    text = rest;
  }
  return digits;
}

/// Moves an unsigned number from the start of `text` into the plain form.
std::optional<std::string> take_magnitude(std::string_view& text, DecimalMark mark) {
  std::string plain = take_whole_part(text, mark);
  if (take_prefix(text, {mark == DecimalMark::kPoint ? "." : ","})) {
    plain += '.';
    plain += take_digits(text);
  }
  if (plain.empty() || plain == ".") return std::nullopt;
  if (take_prefix(text, {"e", "E"})) {
    plain += take_prefix(text, kMinusSigns) ? "e-" : "e";
    if (plain.back() == 'e') take_prefix(text, {"+"});
    const auto exponent = take_digits(text);
    if (exponent.empty()) return std::nullopt;
    return plain.append(exponent);
  }
  take_prefix(text, kSpaces);
  return take_prefix(text, {"%"}) ? plain + "e-2" : plain;
}

}  // namespace

std::optional<double> parse_plain_number(std::string_view text, DecimalMark mark) {
  if (mark == DecimalMark::kPoint) return parse_plain_number(text);
  std::array<char, 40> swapped;
  if (text.size() > swapped.size()) return std::nullopt;
  std::ranges::transform(text, swapped.begin(),
                         [](char c) { return c == ',' ? '.' : (c == '.' ? ',' : c); });
  return parse_plain_number({swapped.data(), text.size()});
}

std::optional<double> parse_number(std::string_view text, DecimalMark mark) {
  if (const auto value = parse_plain_number(text, mark)) return value;
  const bool bracketed = text.size() > 2 && text.front() == '(' && text.back() == ')';
  if (bracketed) text = text.substr(1, text.size() - 2);
  bool negative = bracketed || take_prefix(text, kMinusSigns);
  if (!negative) take_prefix(text, {"+"});
  if (take_prefix(text, kCurrencies)) take_prefix(text, kSpaces);
  negative = negative || take_prefix(text, kMinusSigns);

  const auto plain = take_magnitude(text, mark);
  take_prefix(text, kCurrencies);
  negative = negative || take_prefix(text, kMinusSigns);
  if (!plain || !text.empty()) return std::nullopt;
  const bool is_tiny = plain->find("e-") != std::string::npos || plain->starts_with("0.");
  // It is well formed by now, so it can fail only by being out of range.
  const double magnitude = parse_plain_number(*plain).value_or(is_tiny ? 0 : HUGE_VAL);
  return negative ? -magnitude : magnitude;
}

bool is_number(std::string_view text) {
  return parse_number(text, DecimalMark::kPoint) || parse_number(text, DecimalMark::kComma);
}

bool is_digits(std::string_view text) { return !take_digits(text).empty() && text.empty(); }

std::optional<bool> parse_boolean(std::string_view text) {
  if (equals_in_any_case(text, "true")) return true;
  if (equals_in_any_case(text, "false")) return false;
  return std::nullopt;
}

}  // namespace sturdyboost

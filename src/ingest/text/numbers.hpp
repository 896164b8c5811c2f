#pragma once

#include <sturdyboost/table.hpp>

#include <charconv>
#include <optional>
#include <string_view>

namespace sturdyboost {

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

/// Finds the decimal mark from the numbers that can be read in only one way.
class DecimalVote {
 public:
  /// True if `text` is a number with either mark.
  bool add(std::string_view text) {
    const bool with_point = parse_number(text, DecimalMark::kPoint).has_value();
    const bool with_comma = parse_number(text, DecimalMark::kComma).has_value();
    if (with_point != with_comma) lead_of_point_ += with_point ? 1 : -1;
    return with_point || with_comma;
  }
  void add(const DecimalVote& other) { lead_of_point_ += other.lead_of_point_; }

  [[nodiscard]] std::optional<DecimalMark> winner() const {
    if (lead_of_point_ == 0) return std::nullopt;
    return lead_of_point_ > 0 ? DecimalMark::kPoint : DecimalMark::kComma;
  }

 private:
  std::ptrdiff_t lead_of_point_ = 0;
};

bool is_digits(std::string_view text);
/// "00501".
inline bool has_leading_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digits(text);
}

/// "true" or "false", in any case.
std::optional<bool> parse_boolean(std::string_view text);

}  // namespace sturdyboost

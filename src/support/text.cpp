#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>

namespace sturdyboost {

std::string number_text(double value) {
  if (std::abs(value) < 1e21 && value == std::trunc(value))
    return fmt::format("{:.0f}", value + 0.0);
  // Models store classes and categories in this spelling, and fmt's differs, as in 0.0001 for
  // 1e-04.
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string brief(double value) { return fmt::format("{:.3g}", value); }

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || std::isnan(value))
    return std::nullopt;
  return value;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return fmt::format("'{}'", text);
  std::size_t cut = kLongest;
  // Cutting inside a UTF-8 character would make the whole message invalid text.
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  return fmt::format("'{}...'", text.substr(0, cut));
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{}, ...", fmt::join(items.first(most), ", "));
}

}  // namespace sturdyboost

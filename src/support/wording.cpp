#include "support/wording.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sturdyboost {
namespace {

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

/// The bytes of the character that `text` starts with, or 0 if it does not start with one.
std::size_t character_size(std::string_view text) {
  const std::size_t size = std::countl_one(static_cast<unsigned char>(text[0]));
  if (size == 0) return 1;
  const bool whole = size > 1 && size <= std::min<std::size_t>(4, text.size()) &&
                     std::ranges::all_of(text.substr(1, size - 1), continues_character);
  return whole ? size : 0;
}

unsigned code_point(std::string_view character) {
  const std::size_t lead_bits = character.size() == 1 ? 7 : 7 - character.size();
  unsigned code = static_cast<unsigned char>(character[0]) & ((1U << lead_bits) - 1);
  for (const unsigned char byte : character.substr(1)) code = (code << 6U) | (byte & 0x3FU);
  return code;
}

bool steers_terminal(unsigned code) {
  const auto within = [code](unsigned first, unsigned last) {
    return code >= first && code <= last;
  };
  const bool is_control = code < 0x20 || within(0x7F, 0x9F);
  const bool sets_direction = code == 0x61C || within(0x200E, 0x200F) || within(0x2066, 0x2069);
  return is_control || sets_direction || within(0x2028, 0x202E);
}

}  // namespace

std::string fixed(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

std::string percent(double share, int decimals) {
  return std::isnan(share) ? "-" : fixed(100 * share, decimals) + "%";
}

std::string with_commas(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : plural);
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && continues_character(text[bytes])) --bytes;
  return fmt::format("{}...", text.substr(0, bytes));
}

std::string quoted_list(std::span<const std::string> names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    text += in_quotes(names[i]);
  }
  if (names.size() > most) text += fmt::format(" and {} more", with_commas(names.size() - most));
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    const unsigned code =
        size == 0 ? static_cast<unsigned char>(text[0]) : code_point(text.substr(0, size));
    if (size > 0 && !steers_terminal(code)) {
      result += text.substr(0, size);
    } else {
      result += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], count_characters(printable(row[i])));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - count_characters(cell), ' ');
      const bool left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      line += (left ? cell + padding : padding + cell) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }
  return text;
}

}  // namespace sturdyboost

#pragma once

#include "support/text.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Wording for people. None of it depends on the locale.
namespace sturdyboost {

/// "0.250". NaN is "-".
std::string fixed(double value, int decimals);
/// "25.0%" for a share of 0.25. NaN is "-".
std::string percent(double share, int decimals);
/// "12,345".
std::string with_commas(std::size_t count);
/// "1 row" or "12,345 rows".
std::string counted(std::size_t count, std::string_view noun);

/// At most about `bytes` of the text, cut between characters and marked with "...".
std::string shortened(std::string_view text, std::size_t bytes);
/// "'a', 'b' and 3 more".
std::string quoted_list(std::span<const std::string> names, std::size_t most = 8);
/// Spells out control characters, marks that reorder text and bytes that are not UTF-8, so that a
/// file cannot steer the terminal.
std::string printable(std::string_view text);

/// Whether a byte of UTF-8 is not the first of its character.
inline bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// Lines of aligned columns. `alignment` has 'l' or 'r' for each; the last goes for the rest.
std::string aligned(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace sturdyboost

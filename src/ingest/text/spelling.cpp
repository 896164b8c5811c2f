#include "ingest/text/spelling.hpp"

#include "ingest/host.hpp"
#include "ingest/text/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sturdyboost {
namespace {

constexpr std::array<std::string_view, 9> kRareSpaces = {
    "\r", "\v", "\f", "\u00A0", "\u2002", "\u2003", "\u2009", "\u202F", "\u3000"};

char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string normalised(std::string_view text, UnicodeForm form) {
  return is_ascii(text) ? std::string(text) : host().normalise(text, form);
}

std::string_view without_any_spaces(std::string_view cell) {
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7F'; };
  cell = trimmed(cell);
  for (std::size_t size = 0; size != cell.size() && !cell.empty();) {
    if (is_plain(cell.front()) && is_plain(cell.back())) break;
    size = cell.size();
    for (const std::string_view space : kRareSpaces) {
      if (cell.starts_with(space)) cell = trimmed(cell.substr(space.size()));
      if (cell.ends_with(space)) cell = trimmed(cell.substr(0, cell.size() - space.size()));
    }
  }
  return cell;
}

}  // namespace

bool is_ascii(std::string_view text) {
  // Without an early exit, the loop is vectorised.
  unsigned char bits = 0;
  for (const unsigned char byte : text) bits |= byte;
  return bits < 0x80;
}

bool equals_in_any_case(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, lower_case, lower_case);
}

bool reads_as_formula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t\r\n"), cell.size()));
  if (cell.empty() || cell == "+" || cell == "-") return false;
  return std::string_view("=+-@").find(cell[0]) != std::string_view::npos && !is_number(cell);
}

std::string tidied(std::string_view cell) {
  cell = without_any_spaces(cell);
  if (cell.starts_with('\'') && reads_as_formula(cell.substr(1))) cell.remove_prefix(1);
  return normalised(cell, UnicodeForm::kComposed);
}

std::string value_key(std::string_view cell) {
  std::string text = normalised(tidied(cell), UnicodeForm::kCompatible);
  if (const auto boolean = parse_boolean(text)) return *boolean ? "true" : "false";
  const auto number = parse_plain_number(std::string_view(text).substr(text.starts_with('+')));
  // Long codes that round to one double are still different codes.
  return number && std::abs(*number) < 0x1p53 ? number_text(*number) : text;
}

std::string folded(std::string_view cell) {
  std::string text = normalised(value_key(cell), UnicodeForm::kCaseFolded);
  std::ranges::transform(text, text.begin(), lower_case);
  return text;
}

}  // namespace sturdyboost

#include "ingest/formats/csv_dialect.hpp"

#include "ingest/text/spelling.hpp"
#include "ingest/text_reader.hpp"
#include "support/wording.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

namespace sturdyboost {
namespace {

constexpr std::size_t kRowsForSeparator = 60;

/// How well a separator fits, given the rows that it makes. The greatest is the file's.
std::size_t separator_fit(const Sample& sample, char separator) {
  const auto [width, rows] = usual_width(sample);
  if (width < 2 || (rows < 2 && sample.size() > 2)) return 0;
  // Decimal commas can make as regular a table as the tabs or semicolons between them.
  const std::size_t rare_in_text = separator == '\t' || separator == ';' ? 1 : 0;
  return ((2 * rows + rare_in_text) << 32U) + width;
}

/// Spaces are common within cells too, so they must make a perfect table. Only the heading of the
/// rows' names may be lacking.
bool splits_evenly(std::string_view text, const CsvDialect& dialect, std::size_t fewest_columns) {
  const Sample sample =
      sample_rows(text, 1, dialect, dialect.merges_spaces ? SIZE_MAX : kRowsForSeparator);
  const auto [width, rows] = usual_width(sample);
  if (width < fewest_columns || rows < 2) return false;
  return rows == sample.size() ||
         (width > 2 && rows + 1 == sample.size() && sample[0].cells.size() + 1 == width);
}

/// Marks the characters of a line that are not spaces.
void mark_ink(std::string_view line, std::uint8_t mark, std::vector<std::uint8_t>& ink) {
  std::size_t character = 0;
  for (const char byte : line) {
    if (continues_character(byte)) continue;
    if (++character > ink.size()) ink.push_back(0);
    if (byte != ' ') ink[character - 1] |= mark;
  }
}

/// Where columns start, going by the gaps that run down all the lines. Empty unless each column
/// but the first has a heading.
std::vector<std::size_t> aligned_starts(std::string_view text) {
  constexpr std::uint8_t kHeading = 1;
  constexpr std::uint8_t kValues = 2;
  std::vector<std::uint8_t> ink;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!trimmed(line).empty() && !is_rule(line))
      mark_ink(line, ink.empty() ? kHeading : kValues, ink);
  }
  struct Stripe {
    std::size_t begin, end;
    std::uint8_t marks;
  };
  std::vector<Stripe> stripes;
  for (std::size_t i = 0; i < ink.size(); ++i) {
    if (ink[i] == 0) continue;
    if (i == 0 || ink[i - 1] == 0) stripes.push_back({i, i, 0});
    stripes.back().end = i + 1;
    stripes.back().marks |= ink[i];
  }
  // A stripe that is only heading or only values is a word of its nearer neighbour's.
  const auto gap_after = [&](std::size_t i) {
    return i + 1 < stripes.size() ? stripes[i + 1].begin - stripes[i].end : SIZE_MAX;
  };
  std::vector<std::size_t> starts = {0};
  bool joins_next = false;
  for (std::size_t i = 0; i < stripes.size(); ++i) {
    const bool is_word = stripes[i].marks != (kHeading | kValues);
    const bool is_row_names = i == 0 && stripes[i].marks == kValues && gap_after(i) > 1;
    const bool joins_previous = i > 0 && is_word && gap_after(i - 1) == 1 && gap_after(i) > 1;
    if (i > 0 && !joins_next && !joins_previous) starts.push_back(stripes[i - 1].end + 1);
    joins_next = is_word && !is_row_names && !joins_previous;
    if (joins_next && gap_after(i) != 1) return {};
  }
  return starts.size() > 1 ? starts : std::vector<std::size_t>();
}

/// What follows the comments, or a title of a few lines with a blank one under it.
std::string_view below_title(std::string_view text) {
  constexpr int kTitleLines = 6;
  std::string_view rest = text;
  for (int line = 0; line < kTitleLines && !rest.empty(); ++line) {
    const std::string_view taken = trimmed(take_line(rest));
    if (taken.empty() || taken.starts_with('#')) text = rest;
  }
  return text;
}

std::optional<CsvDialect> spaced_dialect(std::string_view text) {
  const bool is_padded =
      text.find("  ") != std::string_view::npos || text.find("\n ") != std::string_view::npos;
  if (is_padded && splits_evenly(text, {' ', true}, 2)) return CsvDialect{' ', true};
  if (splits_evenly(text, {' '}, 3)) return CsvDialect{' '};
  std::vector<std::size_t> starts = aligned_starts(is_padded ? text : "");
  if (starts.empty()) return std::nullopt;
  return CsvDialect{.separator = ' ', .starts = std::move(starts)};
}

}  // namespace

Sample sample_rows(std::string_view text, std::size_t line, const CsvDialect& dialect,
                   std::size_t most) {
  Sample sample;
  CsvRows rows(text, line, dialect);
  for (std::vector<std::string_view> cells; sample.size() < most && rows.next(cells);
       cells.clear()) {
    // The rest of the row may lie beyond the text.
    if (rows.has_open_quote() && dialect.separator != '\t') break;
    check_width(cells.size());
    if (std::ranges::all_of(cells, &std::string_view::empty) || is_rule(rows.row_text())) continue;
    sample.push_back(
        {{cells.begin(), cells.end()}, rows.line(), rows.line() + rows.inner_line_ends()});
  }
  return sample;
}

CsvDialect find_dialect(std::string_view text) {
  std::pair<std::size_t, char> best = {0, ','};
  for (const char separator : {',', ';', '\t', '|'}) {
    if (text.find(separator) == std::string_view::npos) continue;
    const auto fit = separator_fit(sample_rows(text, 1, {separator}, kRowsForSeparator), separator);
    if (fit > best.first) best = {fit, separator};
  }
  if (best.first > 0) return {best.second};
  if (auto dialect = spaced_dialect(below_title(text))) return *dialect;
  return spaced_dialect(text).value_or(CsvDialect());
}

}  // namespace sturdyboost

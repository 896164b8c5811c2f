#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

struct CsvDialect {
  char separator = ',';
  /// Whether a run of spaces is one separator.
  bool merges_spaces = false;
  /// For aligned columns whose cells may be empty or hold spaces: the character that each starts
  /// at.
  std::vector<std::size_t> starts = {};
  /// The cells in a row, or 0 while that is not known.
  std::size_t width = 0;
};

/// Splits whole lines into rows of trimmed cells.
///
/// Arrow's parser cannot serve. A corrected copy needs to know where in the file a cell is, and a
/// quote that turns out to be a stray must not swallow the rows that follow.
class CsvRows {
 public:
  /// The text starts on `line` and ends with a line end. It and the dialect must outlive this.
  CsvRows(std::string_view text, std::size_t line, const CsvDialect& dialect)
      : dialect_(&dialect), rest_(text), line_(line), next_line_(line) {}

  /// Appends the next row's cells, which last as long as this does. False at the end. `as_written`
  /// gives views of the text, quotes and all.
  bool next(std::vector<std::string_view>& cells, bool as_written = false);

  /// Of the last row.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t inner_line_ends() const { return next_line_ - line_ - 1; }
  [[nodiscard]] std::string_view row_text() const { return row_; }
  /// Whether it had a quote that nothing in the text closes, which was then taken as it stands.
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  void split_at_starts(std::string_view line, std::vector<std::string_view>& cells) const;
  void split_with_quotes(std::vector<std::string_view>& cells, bool as_written);
  void skip_padding();
  [[nodiscard]] std::size_t end_of_cell(std::size_t from) const;
  /// For the quote that the rest starts with. 0 if it is a stray.
  std::size_t find_closing_quote();
  std::string_view unquoted(std::string_view inside, std::string_view after);

  const CsvDialect* dialect_;
  std::string_view rest_;
  std::string_view row_;
  std::size_t line_;
  std::size_t next_line_;
  bool has_open_quote_ = false;
  std::deque<std::string> unescaped_;
};

/// A line that only draws, as "---+---" under a heading does.
bool is_rule(std::string_view line);

/// The cell in quotes, with its own doubled.
std::string in_csv_quotes(std::string_view cell);

}  // namespace sturdyboost

#include "ingest/formats/csv_rows.hpp"

#include "ingest/text/spelling.hpp"
#include "ingest/text_reader.hpp"
#include "support/wording.hpp"

#include <algorithm>

namespace sturdyboost {

bool CsvRows::next(std::vector<std::string_view>& cells, bool as_written) {
  if (rest_.empty()) return false;
  line_ = next_line_++;
  has_open_quote_ = false;
  const std::string_view start = rest_;
  std::string_view line = row_ = take_line(rest_);
  if (!dialect_->starts.empty()) {
    split_at_starts(line, cells);
  } else if (dialect_->merges_spaces || line.find('"') != std::string_view::npos) {
    rest_ = start;
    split_with_quotes(cells, as_written);
    row_ = start.substr(0, start.size() - rest_.size() - 1);
  } else {
    for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
      end = line.find(dialect_->separator);
      cells.push_back(trimmed(line.substr(0, end)));
    }
  }
  return true;
}

void CsvRows::split_at_starts(std::string_view line, std::vector<std::string_view>& cells) const {
  const std::size_t first = cells.size();
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t character = 0;
  for (const std::size_t start : std::span(dialect_->starts).subspan(1)) {
    for (; character < start && end < line.size(); ++character) {
      ++end;
      while (end < line.size() && continues_character(line[end])) ++end;
    }
    if (end < line.size() && line[end - 1] != ' ' && line[end] != ' ') {
      // A cell has outgrown its column, so the row is one of the wrong width.
      cells.resize(first);
      cells.push_back(line);
      return;
    }
    cells.push_back(trimmed(line.substr(begin, end - begin)));
    begin = end;
  }
  cells.push_back(trimmed(line.substr(begin)));
}

void CsvRows::split_with_quotes(std::vector<std::string_view>& cells, bool as_written) {
  for (bool at_end = false; !at_end;) {
    skip_padding();
    const std::size_t closing = rest_.starts_with('"') ? find_closing_quote() : 0;
    const std::size_t end = end_of_cell(closing);
    cells.push_back(trimmed(closing == 0 || as_written
                                ? rest_.substr(0, end)
                                : unquoted(rest_.substr(1, closing - 1),
                                           rest_.substr(closing + 1, end - closing - 1))));
    rest_.remove_prefix(end);
    if (dialect_->merges_spaces) skip_padding();
    at_end = rest_.empty() || rest_[0] == '\n';
    if (!rest_.empty() && (at_end || !dialect_->merges_spaces)) rest_.remove_prefix(1);
  }
}

void CsvRows::skip_padding() {
  if (dialect_->separator == ' ' && !dialect_->merges_spaces) return;
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
}

std::size_t CsvRows::end_of_cell(std::size_t from) const {
  const char separator = dialect_->separator;
  while (from < rest_.size() && rest_[from] != separator && rest_[from] != '\n') ++from;
  return from;
}

std::size_t CsvRows::find_closing_quote() {
  std::size_t closing = rest_.find('"', 1);
  while (closing < rest_.size() - 1 && rest_[closing + 1] == '"') {
    closing = rest_.find('"', closing + 2);
  }
  if (closing == std::string_view::npos) {
    has_open_quote_ = true;
    return 0;
  }
  const std::string_view inside = rest_.substr(1, closing - 1);
  const std::size_t line_ends = count_lines(inside);
  if (line_ends == 0) return closing;
  if (!trimmed(rest_.substr(closing + 1, end_of_cell(closing) - closing - 1)).empty()) return 0;
  // Many writers of TSV never quote, and real text hardly has a row's worth of tabs on each line.
  const std::size_t tabs = dialect_->separator == '\t' ? std::ranges::count(inside, '\t') : 0;
  const std::size_t width = dialect_->width;
  if (tabs > 0 && (width == 0 ? tabs % line_ends == 0 : tabs >= line_ends * (width - 1))) return 0;
  next_line_ += line_ends;
  return closing;
}

std::string_view CsvRows::unquoted(std::string_view inside, std::string_view after) {
  if (inside.find('"') == std::string_view::npos && trimmed(after).empty()) return inside;
  std::string& plain = unescaped_.emplace_back();
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) plain += inside[i];
  return plain += after;
}

bool is_rule(std::string_view line) {
  return line.find_first_not_of("-=+|: ") == std::string_view::npos &&
         (line.find("---") != std::string_view::npos || line.find("===") != std::string_view::npos);
}

std::string in_csv_quotes(std::string_view cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text += '"';
}

}  // namespace sturdyboost

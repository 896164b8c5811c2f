#include "ingest/formats/csv_dialect.hpp"
#include "ingest/formats/formats.hpp"
#include "ingest/formats/row_sifter.hpp"
#include "ingest/formats/text_source.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <array>

namespace sturdyboost {
namespace {

class CsvSource final : public TextSource {
 public:
  CsvSource(TextReader text, const Opening& opening) : TextSource(std::move(text)) {
    dialect_ = choose_dialect(opening.options.separator);
    const Sample sample = sample_rows(first_lines(), text_.line(), dialect_, kSampleRows);
    if (sample.empty()) whole_rows(kBlockBytes);
    const CsvLayout layout = find_layout(sample, {.separator = dialect_.separator}, opening);
    header_ = layout.header;
    dialect_.width = width();
    sifter_ = RowSifter(layout, sample);
    const std::size_t first_line =
        layout.first_row > 0 ? sample[layout.first_row - 1].last_line + 1 : sample[0].line;
    while (text_.line() < first_line) text_.take_lines(first_line - text_.line());
    expect_rows();
  }

  Job next(const ReadPlan& plan) override {
    // Each block costs something for each column, so that of a wide table needs many rows too.
    const std::size_t wanted = std::clamp(128 * width(), kBlockBytes / 2, 16 * kBlockBytes);
    const std::size_t bytes = whole_rows(wanted);
    if (bytes == 0) return nullptr;
    const bool is_last = text_.ends_after(bytes);
    return
        [this, &plan, is_last, block = text_.take(bytes)] { return parse(block, is_last, plan); };
  }

 private:
  [[nodiscard]] std::size_t width() const { return header_.columns.size(); }

  std::string_view first_lines() {
    std::string_view text = text_.peek(kBlockBytes);
    while (count_lines(text) < 8 && text.size() < kLineBytes && !text_.ends_after(text.size())) {
      text = text_.peek(text.size() + 1);
    }
    return text;
  }

  CsvDialect choose_dialect(const std::string& given) {
    const std::string_view text = first_lines();
    // Excel's own way of naming it.
    const bool declared = text.size() > 5 && text.starts_with("sep=") && text[5] == '\n';
    const std::string named = given.empty() && declared ? std::string(1, text[4]) : given;
    if (declared) text_.take_lines(1);
    if (named.empty()) return find_dialect(text);
    if (named == "tab" || named == "\\t") return {'\t'};
    if (named == "spaces") return {' ', true};
    if (named.size() == 1 && named != "\"" && named != "\n") return {named[0]};
    throw InputError("--separator must be one character, 'tab' or 'spaces'");
  }

  /// The size of the rows ahead, up to a line end that is not within quotes.
  std::size_t whole_rows(std::size_t wanted) {
    std::vector<std::string_view> cells;
    for (;; wanted *= 2) {
      const std::string_view text = text_.peek(wanted);
      if (text.find('"') == std::string_view::npos) return text.size();
      const bool is_all = text_.ends_after(text.size()) || text.size() > kLineBytes;
      CsvRows rows(text, text_.line(), dialect_);
      std::size_t size = 0;
      for (; rows.next(cells, true); cells.clear()) {
        // Many writers of TSV never quote.
        if (rows.has_open_quote() && (!is_all || dialect_.separator != '\t')) break;
        size = text.size() - rows.rest().size();
      }
      if (size > 0) return size;
      if (is_all) refuse_line(text_.line(), "opens a quote that is never closed");
    }
  }

  [[nodiscard]] RowBatch parse(const TextBlock& block, bool is_last, const ReadPlan& plan) const {
    CellGrid grid;
    grid.cells.reserve(std::min(block.lines * width(), block.text.size()));
    grid.lines.reserve(block.lines);
    LineNotes doubts;
    CsvRows rows(block.text, block.first_line, dialect_);
    while (rows.next(grid.cells)) {
      const auto cells = std::span(grid.cells).subspan(grid.lines.size() * width());
      const std::string_view text = rows.row_text();
      if (cells.size() != width() && !is_filler(text)) refuse_ragged(rows, cells.size());
      const bool is_gap = text.empty() && (width() > 1 || !plan.keeps_empty_rows);
      if (cells.size() != width() || is_gap || (width() > 1 && is_rule(text))) {
        grid.cells.resize(grid.lines.size() * width());
        continue;
      }
      if (rows.inner_line_ends() > 0) check_spanning_cells(rows, cells, doubts);
      grid.lines.push_back(rows.line());
    }
    LineNotes notes = sifter_.sift(grid, is_last, plan);
    notes.insert(notes.end(), doubts.begin(), doubts.end());
    RowBatch batch = to_batch(grid, width(), plan);
    batch.notes = std::move(notes);
    return batch;
  }

  /// Whether a row of the wrong width is blank or a comment.
  [[nodiscard]] bool is_filler(std::string_view row) const {
    const std::array blanks = {' ', '\t', header_.separator};
    const bool is_comment = row.starts_with("# ") && row.find('\n') == std::string_view::npos;
    return is_comment || is_rule(row) ||
           row.find_first_not_of(blanks.data(), 0, blanks.size()) == std::string_view::npos;
  }

  [[noreturn]] void refuse_ragged(const CsvRows& rows, std::size_t cells) const {
    if (!dialect_.starts.empty()) {
      refuse_line(rows.line(),
                  "is not aligned with the lines above: " + in_quotes(rows.row_text()));
    }
    refuse_line(rows.line(), fmt::format("has {} where the table has {}: {}; mend or delete it "
                                         "(text with a separator in it needs quotes)",
                                         counted(cells, "cell"), with_commas(width()),
                                         in_quotes(rows.row_text())));
  }

  /// Two stray quotes in one column make a single cell of all that lies between them.
  void check_spanning_cells(const CsvRows& rows, std::span<const std::string_view> cells,
                            LineNotes& doubts) const {
    const auto has_rows_of_cells = [&](std::string_view text, std::size_t count) {
      return std::cmp_equal(std::ranges::count(text, header_.separator), count * (width() - 1));
    };
    const std::size_t line_ends = rows.inner_line_ends();
    for (std::string_view cell : cells) {
      if (width() == 1 || !has_rows_of_cells(cell, line_ends)) continue;
      std::size_t whole_rows = 0;
      take_line(cell);
      for (std::size_t i = 1; i < line_ends; ++i)
        whole_rows += has_rows_of_cells(take_line(cell), 1);
      // Prose may have a comma on each of a few lines, but hardly the same several, or on many.
      if (whole_rows + 1 == line_ends && whole_rows * (width() - 1) >= 6) {
        refuse_line(rows.line(),
                    fmt::format("opens a quote that swallows the rows down to line {}; "
                                "take the quote out, or double it within quotes",
                                rows.line() + line_ends));
      }
      doubts.emplace_back(rows.line(), "has a cell that spans rows; is its quote a stray?");
    }
  }

  [[nodiscard]] Replacement replacement(std::string_view text, std::size_t column,
                                        const std::string& value) const override {
    std::vector<std::string_view> cells;
    CsvRows rows(text, 1, dialect_);
    rows.next(cells, true);
    const std::string_view old_text = cells.at(column);
    if (!dialect_.starts.empty())
      return aligned_replacement(rows.row_text(), old_text, column, value);
    const bool needs_quotes = value.starts_with('"') || value.find('\n') != std::string::npos ||
                              value.find(dialect_.separator) != std::string::npos;
    const bool had_quotes =
        old_text.size() > 1 && old_text.starts_with('"') && old_text.ends_with('"');
    return {old_text, needs_quotes || had_quotes ? in_csv_quotes(value) : value};
  }

  /// The cells that follow stay where they are, so the value takes spaces or gives them back.
  [[nodiscard]] Replacement aligned_replacement(std::string_view row, std::string_view old_text,
                                                std::size_t column, std::string value) const {
    if (column + 1 == width()) return {old_text, std::move(value)};
    const auto characters = [](std::string_view text) {
      return std::ssize(text) - std::ranges::count_if(text, continues_character);
    };
    std::size_t begin = old_text.data() - row.data();
    std::size_t end = begin + old_text.size();
    std::ptrdiff_t growth = characters(value) - characters(old_text);
    std::ptrdiff_t room_before = characters(row.substr(0, begin)) - dialect_.starts[column];
    for (; growth > 0 && room_before > 0; --growth, --room_before) --begin;
    for (; growth > 0 && row.substr(end).starts_with("  "); --growth) ++end;
    return {row.substr(begin, end - begin),
            value.append(std::max<std::ptrdiff_t>(-growth, 0), ' ')};
  }

  CsvDialect dialect_;
  RowSifter sifter_;
};

}  // namespace

std::unique_ptr<TableSource> open_csv(TextReader text, const Opening& opening) {
  return std::make_unique<CsvSource>(std::move(text), opening);
}

}  // namespace sturdyboost

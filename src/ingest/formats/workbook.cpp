// One sheet of an Excel workbook. Its cells are laid out as a CSV file's are, titles and totals
// too.

#include "ingest/formats/csv_layout.hpp"
#include "ingest/formats/formats.hpp"
#include "ingest/formats/row_sifter.hpp"
#include "ingest/formats/workbook_parts.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <utility>

namespace sturdyboost {
namespace {

constexpr std::size_t kSheetColumns = 16'384;
constexpr std::size_t kMostSheetCells = 100'000'000;

/// Calls `visit(row, column, cell)`, with rows counted from 1 and columns from 0.
template <class Visit>
void for_each_cell(const XmlDocument& sheet, const Visit& visit) {
  std::size_t row = 0;
  for (const XmlElement cells : sheet.root().child("sheetData").children("row")) {
    const std::size_t previous =
        std::exchange(row, parse_index(cells.attribute("r")).value_or(row + 1));
    if (row <= previous) throw InputError("the workbook is damaged: its rows are out of order");
    std::size_t column = 0;
    for (const XmlElement cell : cells.children("c")) {
      std::size_t named = 0;
      for (const char letter : cell.attribute("r").substr(0, 4)) {
        if (letter >= 'A' && letter <= 'Z') named = 26 * named + (letter - 'A' + 1);
      }
      column = named > 0 ? named : column + 1;
      if (column > kSheetColumns) throw InputError("the workbook is damaged: a row is too wide");
      visit(row, column - 1, cell);
    }
  }
}

/// Keeps the cell's style and, where the value allows, its type.
std::string cell_markup(XmlElement old_cell, const std::string& value) {
  const std::string_view name = old_cell.full_name();
  const std::string_view prefix = name.substr(0, name.size() - 1);
  std::string attributes;
  for (const char* const kept : {"r", "s"}) {
    const std::string_view text = old_cell.attribute(kept);
    if (!text.empty()) attributes += fmt::format(R"( {}="{}")", kept, escaped_markup(text));
  }
  const std::string_view type = old_cell.attribute("t");
  if (const auto truth = parse_boolean(value); truth && type == "b") {
    return fmt::format(R"(<{0}c{1} t="b"><{0}v>{2:d}</{0}v></{0}c>)", prefix, attributes, *truth);
  }
  if ((type.empty() || type == "n") && parse_plain_number(value)) {
    return fmt::format("<{0}c{1}><{0}v>{2}</{0}v></{0}c>", prefix, attributes, value);
  }
  return fmt::format(R"(<{0}c{1} t="inlineStr"><{0}is><{0}t>{2}</{0}t></{0}is></{0}c>)", prefix,
                     attributes, escaped_markup(value));
}

class WorkbookSource final : public TableSource {
 public:
  WorkbookSource(SharedBytes zip, const Opening& opening) : book_(std::move(zip)) {
    const std::string note = choose_sheet(opening.options.sheet);
    std::erase_if(rows_, [&](const SampleRow& row) { return row.line <= opening.options.skip; });
    trim_margins();
    const auto sample = std::span(rows_).first(std::min(rows_.size(), kSampleRows));
    const CsvLayout layout = find_layout(sample, {.format = FileFormat::kWorkbook}, opening);
    header_ = layout.header;
    // Its numbers say nothing of the mark in those that were typed as text.
    header_.decimal_mark.reset();
    header_.expected_rows = rows_.size();
    if (!note.empty()) header_.notes.push_back(note);
    sifter_ = RowSifter(layout, sample);
    next_row_ = layout.first_row;
  }

  [[nodiscard]] const TableHeader& header() const override { return header_; }
  [[nodiscard]] double share_read() const override { return next_row_ / (rows_.size() + 1.0); }

  Job next(const ReadPlan& plan) override {
    if (next_row_ == rows_.size()) return nullptr;
    return [this, &plan, first = std::exchange(next_row_, rows_.size())] {
      return convert(first, plan);
    };
  }

  std::string changed_copy(const CellChanges& changes, const Records& records,
                           FileFormat /*format*/) override {
    const std::string text = book_.read(part_);
    const XmlDocument sheet(text);
    std::string copy;
    std::size_t copied = 0;
    std::size_t done = 0;
    for_each_cell(sheet, [&](std::size_t row, std::size_t column, XmlElement cell) {
      if (done == changes.rows.size() || row != records.line(changes.rows[done])) return;
      if (column != margin_ + changes.column) return;
      if (cell.child("f")) {
        throw InputError(
            fmt::format("the label in cell {} is a formula, which a corrected workbook "
                        "would lose; end the copy's name in .csv",
                        cell.attribute("r")));
      }
      const std::size_t start = sheet.offset_of(cell);
      copy.append(text, copied, start - copied).append(cell_markup(cell, changes.values[done++]));
      copied = text.find('>', text.find(fmt::format("</{}", cell.full_name()), start)) + 1;
    });
    return book_.with_part(part_, copy.append(text, copied));
  }

 private:
  /// Takes the one that is named, or else the first that holds a table. Returns a note, if due.
  std::string choose_sheet(const std::string& given) {
    const auto& sheets = book_.sheets();
    std::vector<std::string> names;
    names.reserve(sheets.size());
    for (const auto& sheet : sheets) names.push_back(sheet.name);
    if (!given.empty()) {
      read_sheet(sheets[sheet_given(names, given)].part);
      return "";
    }
    // A cover page has one column of words, and so may be passed over.
    for (const std::size_t fewest_columns : {2, 1}) {
      for (const auto& sheet : sheets) {
        if (sheet.is_hidden) continue;
        read_sheet(sheet.part);
        if (rows_.size() < fewest_columns || rows_[0].cells.size() < fewest_columns) continue;
        if (names.size() == 1) return "";
        return fmt::format("of the sheets {}, {} is read; --sheet names another",
                           quoted_list(names), in_quotes(sheet.name));
      }
    }
    throw InputError("the workbook is empty");
  }

  static std::size_t sheet_given(const std::vector<std::string>& names, const std::string& given) {
    const auto named = std::ranges::find(names, folded(given), folded);
    if (named != names.end()) return named - names.begin();
    const std::size_t number = parse_index(given).value_or(0);
    if (number >= 1 && number <= names.size()) return number - 1;
    throw InputError(fmt::format("there is no sheet {}; the sheets are {}", in_quotes(given),
                                 quoted_list(names, 20)));
  }

  void read_sheet(const std::string& part) {
    part_ = part;
    rows_.clear();
    std::size_t width = 0;
    for_each_cell(XmlDocument(book_.read(part)),
                  [&](std::size_t row, std::size_t column, XmlElement cell) {
                    std::string text(trimmed(book_.cell_text(cell)));
                    if (text.empty()) return;
                    if (rows_.empty() || rows_.back().line != row) rows_.push_back({{}, row, row});
                    width = std::max(width, column + 1);
                    if (width * rows_.size() > kMostSheetCells) {
                      throw InputError("the sheet has more cells than the limit of " +
                                       with_commas(kMostSheetCells));
                    }
                    rows_.back().cells.resize(width);
                    rows_.back().cells[column] = std::move(text);
                  });
    for (SampleRow& row : rows_) row.cells.resize(width);
  }

  /// A table need not start in column A.
  void trim_margins() {
    margin_ = rows_.empty() ? 0 : kSheetColumns;
    for (const SampleRow& row : rows_) {
      const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
      margin_ = std::min<std::size_t>(margin_, first - row.cells.begin());
    }
    for (SampleRow& row : rows_) row.cells.erase(row.cells.begin(), row.cells.begin() + margin_);
  }

  [[nodiscard]] RowBatch convert(std::size_t first, const ReadPlan& plan) const {
    constexpr std::size_t kSheetRows = std::size_t{1} << 20;
    const std::size_t width = header_.columns.size();
    CellGrid grid;
    for (const SampleRow& row : std::span(rows_).subspan(first)) {
      // A sheet does not store its empty rows.
      while (plan.keeps_empty_rows && !grid.lines.empty() &&
             grid.lines.back() + 1 < std::min(row.line, kSheetRows)) {
        grid.cells.resize(grid.cells.size() + width);
        grid.lines.push_back(grid.lines.back() + 1);
      }
      grid.cells.insert(grid.cells.end(), row.cells.begin(), row.cells.end());
      grid.lines.push_back(row.line);
    }
    LineNotes notes = sifter_.sift(grid, true, plan);
    RowBatch batch = to_batch(grid, width, plan);
    batch.notes = std::move(notes);
    return batch;
  }

  WorkbookParts book_;
  std::string part_;
  Sample rows_;
  std::size_t margin_ = 0;
  std::size_t next_row_ = 0;
  TableHeader header_;
  RowSifter sifter_;
};

}  // namespace

bool looks_like_workbook(std::span<const std::string> zip_members) {
  return std::ranges::count(zip_members, "xl/workbook.xml") > 0;
}

std::unique_ptr<TableSource> open_workbook(SharedBytes zip, const Opening& opening) {
  return std::make_unique<WorkbookSource>(std::move(zip), opening);
}

}  // namespace sturdyboost

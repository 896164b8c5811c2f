#include "ingest/formats/row_sifter.hpp"

#include "ingest/text/dates.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"

#include <algorithm>
#include <array>

namespace sturdyboost {
namespace {

bool is_total(std::string_view cell) {
  constexpr std::array kWords = {"total", "totals", "total:", "grand total", "sum"};
  return std::ranges::any_of(kWords, [&](auto word) { return equals_in_any_case(cell, word); });
}

}  // namespace

RowSifter::RowSifter(const CsvLayout& layout, std::span<const SampleRow> sample)
    : width_(layout.header.columns.size()), headings_(layout.headings) {
  std::size_t totals = 0;
  std::size_t typed = 0;
  for (const SampleRow& row : sample) {
    totals += is_total(row.cells[0]) ? 1 : 0;
    typed += is_number(row.cells[0]) || is_date(row.cells[0]) ? 1 : 0;
  }
  totals_are_data_ = totals > 1;
  starts_typed_ = 2 * typed >= sample.size() - layout.first_row;
}

LineNotes RowSifter::sift(CellGrid& grid, bool is_last, const ReadPlan& plan) const {
  LineNotes notes;
  const auto cells_of = [&](std::size_t row) {
    return std::span(grid.cells).subspan(row * width_, width_);
  };
  std::size_t kept = 0;
  for (std::size_t row = 0; row < grid.lines.size(); ++row) {
    const auto cells = cells_of(row);
    const auto is_repeat = [&](const auto& heading) { return std::ranges::equal(cells, heading); };
    const bool empty = width_ > 1 && std::ranges::all_of(cells, &std::string_view::empty);
    if (empty && !plan.keeps_empty_rows) {
      notes.emplace_back(grid.lines[row], "is an empty row, and is left out");
    } else if (width_ > 1 && std::ranges::any_of(headings_, is_repeat)) {
      notes.emplace_back(grid.lines[row], "repeats the header, and is left out");
    } else {
      if (empty) notes.emplace_back(grid.lines[row], "is an empty row, read as missing values");
      if (kept < row) std::ranges::copy(cells, cells_of(kept).begin());
      grid.lines[kept++] = grid.lines[row];
    }
  }
  if (is_last && kept > 1 && holds_totals(cells_of(kept - 1))) {
    const bool stays = plan.keeps_doubtful_rows && !starts_typed_;
    notes.emplace_back(grid.lines[kept - 1], stays ? "may be a row of totals, but is kept"
                                                   : "is a row of totals, and is left out");
    if (!stays) --kept;
  }
  grid.cells.resize(kept * width_);
  grid.lines.resize(kept);
  return notes;
}

bool RowSifter::holds_totals(std::span<const std::string_view> cells) const {
  return !totals_are_data_ && cells.size() > 1 && is_total(cells[0]) &&
         std::ranges::all_of(cells.subspan(1),
                             [](auto cell) { return cell.empty() || is_number(cell); });
}

}  // namespace sturdyboost

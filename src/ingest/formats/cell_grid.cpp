#include "ingest/formats/cell_grid.hpp"

#include "ingest/text/numbers.hpp"

#include <cmath>

namespace sturdyboost {
namespace {

/// A number that needs no thought. All others are left as words.
std::optional<double> safe_number(std::string_view cell, std::optional<DecimalMark> mark) {
  if (mark == DecimalMark::kComma) return parse_plain_number(cell, DecimalMark::kComma);
  if (!mark && cell.find('.') != std::string_view::npos) return std::nullopt;
  return parse_plain_number(cell);
}

}  // namespace

RowBatch to_batch(const CellGrid& grid, std::size_t width, const ReadPlan& plan) {
  RowBatch batch{.rows = grid.lines.size()};
  batch.columns.reserve(plan.requests.size());
  std::vector<std::size_t> word_rows;
  for (const auto [column, as_text, mark] : plan.requests) {
    std::vector<double> numbers(as_text ? 0 : batch.rows);
    word_rows.clear();
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const auto number =
          as_text ? std::nullopt : safe_number(grid.cells[row * width + column], mark);
      if (!as_text) numbers[row] = number.value_or(NAN);
      if (!number) word_rows.push_back(row);
    }
    Cells& cells = batch.columns.emplace_back(std::move(numbers));
    for (const std::size_t row : word_rows) {
      cells.set_word(row, grid.cells[row * width + column], grid.lines[row]);
    }
  }
  if (plan.keeps_records) batch.records = Records(grid.cells, grid.lines);
  return batch;
}

}  // namespace sturdyboost

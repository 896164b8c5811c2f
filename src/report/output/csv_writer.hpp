#pragma once

#include "report/output/output.hpp"

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Writes CSV a cell at a time, as in `csv.text("a").number(0.5).end_row()`.
class CsvWriter {
 public:
  explicit CsvWriter(Output& output) : output_(&output) {}
  /// Keeps its rows for `take`, so that several threads can each write some.
  CsvWriter() = default;

  /// Text that a spreadsheet would run as a formula gets an apostrophe before it.
  CsvWriter& text(std::string_view cell);
  /// The shortest text that reads back as the same value. NaN is an empty cell.
  CsvWriter& number(double value);
  void end_row();

  std::string take() { return std::move(rows_); }

 private:
  Output* output_ = nullptr;
  std::string rows_;
};

/// Headings for the data's `own` columns, with "data_" before any that a sheet has `taken`.
std::vector<std::string> headings_beside(std::set<std::string> taken, std::vector<std::string> own);

/// Writes `count` rows in order, formatting them in parallel. `write_row` ends its row.
void write_rows(Output& output, std::size_t count, int threads,
                const std::function<void(std::size_t, CsvWriter&)>& write_row);

}  // namespace sturdyboost

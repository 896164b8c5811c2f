#pragma once

#include "ingest/formats/cell_grid.hpp"
#include "ingest/formats/csv_layout.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Takes out of a CSV file or a sheet the rows that are not data.
class RowSifter {
 public:
  RowSifter() = default;
  RowSifter(const CsvLayout& layout, std::span<const SampleRow> sample);

  /// Removes blank rows, repeats of the header and a last row of totals, and says which.
  LineNotes sift(CellGrid& grid, bool is_last, const ReadPlan& plan) const;

 private:
  [[nodiscard]] bool holds_totals(std::span<const std::string_view> cells) const;

  std::size_t width_ = 0;
  std::vector<std::vector<std::string>> headings_;
  bool totals_are_data_ = false;
  /// Whether the first column holds numbers or dates, among which "Total" cannot be a value.
  bool starts_typed_ = false;
};

}  // namespace sturdyboost

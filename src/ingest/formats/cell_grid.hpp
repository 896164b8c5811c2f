#pragma once

#include "ingest/source.hpp"

#include <cstddef>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Rows of text, split into trimmed cells.
struct CellGrid {
  /// Row after row.
  std::vector<std::string_view> cells;
  /// The line that each row starts on.
  std::vector<std::size_t> lines;
};

RowBatch to_batch(const CellGrid& grid, std::size_t width, const ReadPlan& plan);

}  // namespace sturdyboost

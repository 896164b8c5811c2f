#pragma once

#include "ingest/source.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sturdyboost {

/// A row near the top of a CSV file or a sheet, of any width, that is not blank.
struct SampleRow {
  std::vector<std::string> cells;
  std::size_t line = 0;
  std::size_t last_line = 0;
};
using Sample = std::vector<SampleRow>;

inline constexpr std::size_t kSampleRows = 400;

struct CsvLayout {
  TableHeader header;
  /// The sample's first row of data.
  std::size_t first_row = 0;
  /// The rows of names and of units, as written.
  std::vector<std::vector<std::string>> headings = {};
};

/// The most frequent number of cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usual_width(std::span<const SampleRow> sample);

/// Finds where the table starts, whether it has a header, and its decimal mark. `header` has the
/// format and the separator.
CsvLayout find_layout(std::span<const SampleRow> sample, TableHeader header,
                      const Opening& opening);

}  // namespace sturdyboost

#pragma once

#include "ingest/formats/csv_layout.hpp"
#include "ingest/formats/csv_rows.hpp"

#include <cstddef>
#include <string_view>

namespace sturdyboost {

/// Up to `most` rows from the start of `text`, which is on `line`.
Sample sample_rows(std::string_view text, std::size_t line, const CsvDialect& dialect,
                   std::size_t most);

/// The way of splitting a file's first lines that makes the most regular table.
CsvDialect find_dialect(std::string_view text);

}  // namespace sturdyboost

#pragma once

#include "ingest/cells.hpp"

#include <span>

namespace sturdyboost {

/// Whether a column's distinct values are free text, rather than categories, names or codes.
bool is_prose(std::span<const Word> values);

}  // namespace sturdyboost

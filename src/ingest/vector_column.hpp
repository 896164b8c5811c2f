#pragma once

#include "ingest/cells.hpp"

#include <sturdyboost/table.hpp>

#include <string>

namespace sturdyboost {

/// Throws unless all the lists that are not empty have one length.
Column vector_column(std::string name, NumberLists lists);

}  // namespace sturdyboost

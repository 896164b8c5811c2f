#pragma once

// The trees of a compact model file: one array for each field, with all the trees end to end.

#include <span>
#include <vector>

#include "model/packed_arrays.hpp"
#include "tree/tree.hpp"

namespace sturdyboost::file_format {

/// All but their gates, which go in the header.
void write_tree_arrays(std::span<const Tree> trees, ArrayWriter& arrays);

/// The trees have yet to pass `check_ensemble`.
std::vector<Tree> read_tree_arrays(const ArrayReader& arrays);

}  // namespace sturdyboost::file_format

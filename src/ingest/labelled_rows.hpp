#pragma once

#include "ingest/listener.hpp"

#include <sturdyboost/table.hpp>

#include <cstddef>
#include <vector>

namespace sturdyboost {

/// Takes the rows without a label out of `data` or, unless it `may_drop`, refuses them. Returns
/// where the others were.
std::vector<std::size_t> keep_labelled_rows(Dataset& data, bool may_drop, Listener& listener);

}  // namespace sturdyboost

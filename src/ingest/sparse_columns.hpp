#pragma once

#include "ingest/column_voice.hpp"
#include "ingest/selection.hpp"
#include "ingest/source.hpp"

#include <sturdyboost/table.hpp>

#include <vector>

namespace sturdyboost {

/// LIBSVM's features as sparse columns, each named by its index.
std::vector<Column> sparse_columns(const RowBatch& batch, const TableSetting& table,
                                   const ReadRequest& wanted);

}  // namespace sturdyboost

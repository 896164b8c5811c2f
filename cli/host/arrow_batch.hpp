#pragma once

#include "ingest/host.hpp"

#include <arrow/type_fwd.h>

namespace sturdyboost {

StoredType stored_type(const arrow::DataType& type);
std::shared_ptr<const StoredBatch> stored_batch(std::shared_ptr<arrow::RecordBatch> rows);
std::shared_ptr<arrow::Table> with_changes(const arrow::Table& table, const CellChanges& changes);

}  // namespace sturdyboost

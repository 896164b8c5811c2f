#pragma once

#include <sturdyboost/read.hpp>
#include "ingest/listener.hpp"

#include <sturdyboost/table.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

/// Reads a labelled table in any format, and says what it understood. "-" is standard input.
Dataset read_dataset(const std::string& path, const ColumnRoles& roles, const ReadOptions& options,
                     Listener& listener);

struct NamedColumn {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;
  /// Whether the file may lack it, and then the table does too.
  bool optional = false;
};

/// Reads just the given columns, in the given order.
Table read_columns(const std::string& path, const std::vector<NamedColumn>& columns,
                   const ReadOptions& options, Listener& listener);

}  // namespace sturdyboost

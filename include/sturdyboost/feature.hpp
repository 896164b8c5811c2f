#pragma once

#include <sturdyboost/table.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

/// A column of the training table, as the model remembers it.
struct Feature {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;
  /// An identifier that was left out. Tables for prediction need not have it.
  bool ignored = false;
  /// The categories that the model tells apart. Any other is routed as a missing value is.
  std::vector<std::string> categories = {};
  /// The rarer of very many categories, which trees tell apart only by a score for each.
  std::vector<std::string> pooled = {};
  ColumnSpec spec = {};
  /// The length of its vectors, if it has any.
  std::size_t width = 0;

  bool operator==(const Feature&) const = default;
};

}  // namespace sturdyboost

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sturdyboost::cli {

/// Overrules what would be worked out from a file. Empty means "work it out".
struct ReadOptions {
  /// "csv", "parquet", "arff" or "libsvm".
  std::string format;
  /// Any name that iconv knows. Empty is UTF-8.
  std::string encoding;
  /// One character, or "tab".
  std::string separator;
  /// "point" or "comma".
  std::string decimal;
  /// "day-first" or "month-first".
  std::string date_order;
  bool header = false;
  bool no_header = false;
  /// Lines above the table.
  std::optional<std::uint64_t> skip;
  /// Words to add to, and to take from, those that mean a missing value.
  std::vector<std::string> missing;
  std::vector<std::string> not_missing;
};

/// What the columns of a labelled table are for. Those not named here are features.
struct ColumnRoles {
  /// Empty for the format's own label, or else a column called label, class or target.
  std::string label;
  std::string weight;
  std::string verified;
  std::string group;
  std::string time;
  std::string id;
  /// Who gave each label, where or when. The group and the time count as such too.
  std::vector<std::string> sources;
  std::vector<std::string> ignored;
  /// Features whose kind is not left to their values.
  std::vector<std::string> categorical;
  std::vector<std::string> numeric;
};

}  // namespace sturdyboost::cli

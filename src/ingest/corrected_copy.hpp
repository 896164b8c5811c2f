#pragma once

#include "ingest/row_reader.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace sturdyboost {

/// The user's file with some labels changed and nothing else.
class CorrectedCopy {
 public:
  /// The copy has the file's format, and is compressed if its `name` says so. The name may also ask
  /// for CSV, or for Feather from Parquet and the reverse. Any other is refused, before any work.
  CorrectedCopy(const TableHeader& header, const std::string& name);

  /// For each of the file's rows, the new label or null. The reader must have kept the original.
  [[nodiscard]] std::string bytes(RowReader& reader, const Records& records,
                                  const std::vector<const std::string*>& labels) const;

 private:
  FileFormat format_;
  char separator_ = ',';
  std::optional<Packing> packing_;
  /// Its name within the zip archive, if it is to be in one.
  std::string member_;
};

}  // namespace sturdyboost

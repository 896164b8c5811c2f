#pragma once

#include "console.hpp"
#include "input/read_options.hpp"
#include "input/records.hpp"
#include "input/selection.hpp"

#include <sturdyboost/table.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace sturdyboost::cli {

struct Rows {
  std::size_t count = 0;
  /// Without labels, unless they are wanted.
  Dataset data;
  Records records;
};

/// The one way in for tables: a file of any format, read as a command wants it. "-" is standard
/// input. Errors and notes name the file.
class RowReader {
 public:
  RowReader(const std::string& path, Wanted wanted, const ReadOptions& options, Console& console);
  ~RowReader();

  /// Reads the whole file, and says what it understood.
  Rows all();
  /// The next few megabytes of it. No rows at the end. The features must be `expected`.
  Rows next();

  [[nodiscard]] const Header& header() const;
  /// Which of the header's columns have these roles.
  [[nodiscard]] std::optional<std::size_t> label_column() const;
  [[nodiscard]] std::optional<std::size_t> id_column() const;
  /// By the feature's name, which a model may spell another way. Empty for LIBSVM.
  [[nodiscard]] TextMap<std::size_t> feature_columns() const;

 private:
  class Reading;
  std::string file_;
  Console* console_;
  std::unique_ptr<Reading> reading_;
};

}  // namespace sturdyboost::cli

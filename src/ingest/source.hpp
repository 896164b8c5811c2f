#pragma once

#include "ingest/cells.hpp"
#include "ingest/host.hpp"
#include "ingest/records.hpp"

#include <sturdyboost/read.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// What all file formats have in common.
namespace sturdyboost {

enum class FileFormat : std::uint8_t {
  kCsv,
  kArff,
  kLibsvm,
  kWorkbook,
  kParquet,
  kFeather,
  /// No file at all, but columns in memory.
  kFrame,
};

struct FileColumn {
  /// Empty if the header leaves it blank.
  std::string name;
  /// Set by the formats that declare it.
  std::optional<ColumnKind> kind = std::nullopt;
  std::string date_pattern = {};
  /// Whether the first rows hold only numbers.
  bool starts_with_numbers = false;
  /// Whether the file says that it held a data frame's index.
  bool is_index = false;
  /// False for lists and the like, which show as empty cells.
  bool has_text = true;
};

/// What the start of a file says about the rest.
struct TableHeader {
  FileFormat format = FileFormat::kCsv;
  std::vector<FileColumn> columns = {};
  /// False if the names are made up: 1, 2, ...
  bool named = true;
  char separator = ',';
  /// None if the first rows do not show it.
  std::optional<DecimalMark> decimal_mark = DecimalMark::kPoint;
  /// For LIBSVM: the least and greatest index in the first rows.
  std::size_t least_index = SIZE_MAX;
  std::size_t greatest_index = 0;
  /// A generous guess, or 0. It is exact where the table `has_types`.
  std::size_t expected_rows = 0;
  /// What the user should know of how the file was understood.
  std::vector<std::string> notes = {};

  /// Whether whole columns are stored as numbers, dates or text.
  [[nodiscard]] bool has_types() const { return format >= FileFormat::kParquet; }
  /// "line 7", or "row 7" for a table without lines.
  [[nodiscard]] std::string place(std::size_t line) const {
    return (format >= FileFormat::kWorkbook ? "row " : "line ") + std::to_string(line);
  }
};

/// What to take from each row.
struct ReadPlan {
  struct Request {
    std::size_t column;
    /// Whether to keep numbers as words too, as they are spelled.
    bool as_text;
    /// Without it, only whole numbers are beyond doubt, and the others are kept as words.
    std::optional<DecimalMark> safe_mark = std::nullopt;
  };
  std::vector<Request> requests;
  bool keeps_records = false;
  /// Whether results are matched with rows by position, so that none may go on a mere suspicion.
  bool keeps_doubtful_rows = false;
  /// Whether a row of empty cells is a row of missing values, rather than a gap in a sheet.
  bool keeps_empty_rows = false;
};

struct SparseEntry {
  std::int32_t row;
  std::int32_t index;
  double value;
};

/// Each is a line, and the rest of a sentence about it.
using LineNotes = std::vector<std::pair<std::size_t, std::string>>;

/// Consecutive rows of a file.
struct RowBatch {
  std::size_t rows = 0;
  /// One for each request of the plan.
  std::vector<Cells> columns = {};
  /// LIBSVM's features, row by row.
  std::vector<SparseEntry> entries = {};
  Records records = {};
  LineNotes notes = {};
};

/// An open file. Its errors do not name it.
class TableSource {
 public:
  /// Parses one batch. Any number may run at once.
  using Job = std::function<RowBatch()>;

  virtual ~TableSource() = default;
  [[nodiscard]] virtual const TableHeader& header() const = 0;
  /// Reads on. Null at the end of the file. The plan is the same each time and outlives the job.
  virtual Job next(const ReadPlan& plan) = 0;
  [[nodiscard]] virtual double share_read() const = 0;

  /// Once all is read: the file with these changes and no others. `format` is its own or, for a
  /// table that `has_types`, another such.
  virtual std::string changed_copy(const CellChanges& changes, const Records& records,
                                   FileFormat format) = 0;
};

struct Opening {
  const ReadOptions& options;
  /// They help to recognise a row of column names.
  std::span<const std::string> expected_names = {};
  /// Whether `changed_copy` will be called.
  bool keeps_original = false;
  std::function<bool()> should_stop = nullptr;
};

/// Tells the format by the contents.
std::unique_ptr<TableSource> open_source(const std::string& path, const Opening& opening);

/// Reads a text file again, only to see whether it has more than so many lines.
bool has_more_lines_than(std::size_t lines, const std::string& path, const Opening& opening);

/// Refuses more columns than a table may have.
void check_width(std::size_t columns);

}  // namespace sturdyboost

#pragma once

#include "ingest/cells.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The plumbing that a header-only library cannot do. The native command has it from Arrow,
/// libarchive and utf8proc, and the Python package from pyarrow and the standard library.
///
/// A host decides nothing about the data. It throws `InputError` for a damaged file, with its
/// library's message, and may be called from any thread.
namespace sturdyboost {

using SharedBytes = std::shared_ptr<const std::string>;
/// Fills the start of a buffer and returns how many bytes it gave, which is 0 only at the end.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

enum class Packing : std::uint8_t { kGzip, kBzip2, kXz, kZstd };

/// Each is a name and the contents.
using ZipMembers = std::vector<std::pair<std::string, std::string>>;

class Archiver {
 public:
  virtual ~Archiver() = default;

  /// Anything after the last whole part of the stream is damage.
  [[nodiscard]] virtual ReadBytes unpack(ReadBytes packed, Packing packing) const = 0;
  [[nodiscard]] virtual std::string pack(std::string_view bytes, Packing packing) const = 0;

  [[nodiscard]] virtual std::vector<std::string> list_zip(SharedBytes zip) const = 0;
  [[nodiscard]] virtual ReadBytes unzip(SharedBytes zip, const std::string& member) const = 0;
  [[nodiscard]] virtual std::string zip(const ZipMembers& members) const = 0;
};

enum class ColumnarFormat : std::uint8_t { kParquet, kFeather, kParquetFolder };

enum class StoredType : std::uint8_t {
  kNumber,
  kDuration,
  kMoment,
  kText,
  kCategory,
  kNumberList,
  kOther
};

struct StoredColumn {
  std::string name;
  StoredType type = StoredType::kOther;
  /// As Arrow spells it.
  std::string type_name;
};

struct StoredSchema {
  std::vector<StoredColumn> columns;
  std::size_t rows = 0;
  /// The JSON in which pandas describes its frame, if there is any.
  std::string pandas_metadata;
};

/// Row i is the bytes from `bounds[i]` to `bounds[i + 1]`. A null is empty.
struct StoredTexts {
  std::string bytes;
  std::vector<std::int32_t> bounds;

  [[nodiscard]] std::string_view at(std::size_t row) const {
    return std::string_view(bytes).substr(bounds[row], bounds[row + 1] - bounds[row]);
  }
};

/// Consecutive rows. A column is a place among those that were selected.
class StoredBatch {
 public:
  virtual ~StoredBatch() = default;

  [[nodiscard]] virtual std::size_t rows() const = 0;
  /// Durations and moments are in seconds, and a null is NaN.
  [[nodiscard]] virtual std::vector<double> numbers(std::size_t column) const = 0;
  /// For any type before `kNumberList`.
  [[nodiscard]] virtual StoredTexts texts(std::size_t column) const = 0;
  [[nodiscard]] virtual NumberLists lists(std::size_t column) const = 0;
};

/// New values for some rows of one column.
struct CellChanges {
  std::size_t column = 0;
  /// Ascending.
  std::vector<std::size_t> rows = {};
  std::vector<std::string> values = {};
};

class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;

  [[nodiscard]] virtual StoredSchema schema() const = 0;
  /// Comes once, before `next`. The columns ascend.
  virtual void select(const std::vector<int>& columns, std::size_t rows_in_batch) = 0;
  /// Null at the end.
  virtual std::shared_ptr<const StoredBatch> next() = 0;
  /// A whole new file, with the same types.
  virtual std::string changed_copy(const CellChanges& changes, ColumnarFormat format) = 0;
};

enum class UnicodeForm : std::uint8_t { kComposed, kCompatible, kCaseFolded };

struct Host {
  std::shared_ptr<const Archiver> archiver;
  /// Reads `contents` or, if that is null, what is at the path.
  std::function<std::unique_ptr<ColumnarFile>(ColumnarFormat format, const std::string& path,
                                              SharedBytes contents)>
      open_columnar;
  /// Gives NFC, NFKC, or NFC in folded case.
  std::function<std::string(std::string_view text, UnicodeForm form)> normalise;
};

/// A process has one host, which it sets before it reads anything.
void set_host(Host host);
/// Until then, it refuses what needs a host, and leaves text as it is spelled.
const Host& host();
const Archiver& archiver();

}  // namespace sturdyboost

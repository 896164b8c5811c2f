// A table is either refused, or gives the same values to training and to prediction.
// The environment variable FUZZ_FORMAT is the value of `--format`.

#include "ingest/row_reader.hpp"
#include "require.hpp"

#include <sturdyboost/error.hpp>

#include <sys/mman.h>
#include <unistd.h>
#include <cmath>
#include <cstdint>

namespace sturdyboost {
namespace {

/// The path of a file that holds `bytes` until the next call.
std::string file_of(std::string_view bytes) {
  static const int file = memfd_create("table", 0);
  require(ftruncate(file, 0) == 0 &&
          pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return "/dev/fd/" + std::to_string(file);
}

class Silence final : public Listener {
 public:
  [[nodiscard]] Runtime runtime() override { return {.threads = 1}; }
  void inform(std::string_view /*line*/) override {}
  void note(std::string_view /*line*/) override {}
};

ReadOptions fuzzed_format() {
  const char* const format = std::getenv("FUZZ_FORMAT");
  return {.format = format == nullptr ? "" : format};
}

std::optional<RowsRead> read(const std::string& path, const ReadRequest& wanted) {
  Silence silence;
  try {
    return RowReader(path, wanted, fuzzed_format(), silence).all();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool have_same_cell(const Column& one, const Column& other, std::size_t row) {
  const double value = one.at(row);
  const double other_value = other.at(row);
  if (one.kind() != ColumnKind::kCategory || value == kMissingCode || other_value == kMissingCode) {
    return value == other_value || (std::isnan(value) && std::isnan(other_value));
  }
  return one.categories()[value] == other.categories()[other_value];
}

/// Every label can be found again, and replaced.
void check_copy(const std::string& path) {
  Silence silence;
  RowReader reader(path, {.keeps_records = true, .keeps_original = true}, fuzzed_format(), silence);
  const RowsRead rows = reader.all();
  CellChanges changes{reader.label_column().value()};
  for (std::size_t row = 0; row < rows.count; ++row) {
    if (rows.data.labels.codes[row] == kMissingCode) continue;
    changes.rows.push_back(row);
    changes.values.push_back(rows.data.labels.classes[0]);
  }
  require(!reader.changed_copy(changes, rows.records, reader.header().format).empty());
}

void check(const std::string& path) {
  const auto training = read(path, {.keeps_records = true});
  if (!training) return;
  check_copy(path);
  std::vector<Column> columns = training->data.features.columns();
  std::erase_if(columns, [](const Column& column) { return column.is_identifier(); });
  require(training->data.rows() == training->count);
  require(!training->records.row(training->count - 1).empty());

  // This may be refused too: a model cannot find a column whose name another has.
  const auto again = read(path, {.expected = Expectation::of(training->data)});
  if (!again) return;
  require(again->count == training->count);
  require(again->data.features.columns().size() == columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t row = 0; row < training->count; ++row) {
      require(have_same_cell(columns[i], again->data.features.columns()[i], row));
    }
  }
}

}  // namespace
}  // namespace sturdyboost

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sturdyboost;
  check(file_of({reinterpret_cast<const char*>(data), size}));
  return 0;
}

#include "ingest/sparse_columns.hpp"

#include "ingest/text/numbers.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <memory>
#include <numeric>

namespace sturdyboost {
namespace {

/// The entries, ordered by index and then by row.
class ByIndex : public std::enable_shared_from_this<ByIndex> {
 public:
  explicit ByIndex(const RowBatch& batch)
      : row_count_(batch.rows), rows_(batch.entries.size()), values_(batch.entries.size()) {
    for (const SparseEntry& entry : batch.entries) {
      if (entry.index + 2 > std::ssize(starts_)) starts_.resize(entry.index + 2);
      ++starts_[entry.index + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::size_t> next = starts_;
    for (const SparseEntry& entry : batch.entries) {
      const std::size_t slot = next[entry.index]++;
      rows_[slot] = entry.row;
      values_[slot] = entry.value;
    }
  }

  /// One past the greatest index.
  [[nodiscard]] std::size_t end() const { return starts_.size() - 1; }
  [[nodiscard]] bool uses_zero() const { return end() > 0 && starts_[1] > 0; }

  [[nodiscard]] Column column(std::string name, std::size_t index) const {
    const std::size_t first = starts_[std::min(index, end())];
    const std::size_t count = index < end() ? starts_[index + 1] - first : 0;
    return Column::sparse_view(std::move(name), std::span(rows_).subspan(first, count),
                               std::span(values_).subspan(first, count), row_count_,
                               shared_from_this());
  }

 private:
  std::size_t row_count_;
  std::vector<std::size_t> starts_ = {0};
  std::vector<std::int32_t> rows_;
  std::vector<double> values_;
};

std::vector<Column> all_columns(const ByIndex& entries, const std::vector<std::string>& ignored) {
  for (const std::string& name : ignored) {
    if (parse_index(name).value_or(entries.end()) < entries.end()) continue;
    throw InputError(fmt::format("there is no index {} for --ignore", in_quotes(name)));
  }
  std::vector<Column> columns;
  for (std::size_t index = entries.uses_zero() ? 0 : 1; index < entries.end(); ++index) {
    if (std::ranges::count(ignored, index, parse_index) > 0) continue;
    columns.push_back(entries.column(std::to_string(index), index));
  }
  return columns;
}

/// Where a model that takes its columns in order finds the first. Only an index that is possible
/// in one way of counting shows it: a guess would tie a row's prediction to its neighbours.
std::size_t first_index_of(const TableHeader& header, std::size_t features) {
  if (header.least_index == 0) return 0;
  if (header.greatest_index >= features || header.least_index == SIZE_MAX) return 1;
  throw InputError(
      "the first rows do not show whether the indices count from 0 or from 1; give --first-index");
}

}  // namespace

std::vector<Column> sparse_columns(const RowBatch& batch, const TableSetting& table,
                                   const ReadRequest& wanted) {
  const auto entries = std::make_shared<const ByIndex>(batch);
  if (!wanted.expected) return all_columns(*entries, wanted.roles.ignored);

  const Expectation& expected = *wanted.expected;
  if (expected.features.empty()) return {};
  std::size_t first_index = expected.features[0].name == "0" ? 0 : 1;
  if (expected.positional) {
    const auto given = table.options.first_index;
    first_index = given ? *given : first_index_of(table.header, expected.features.size());
    if (first_index > 1) throw InputError("--first-index must be 0 or 1");
  }
  if (first_index == 1 && entries->uses_zero()) {
    if (expected.positional) throw InputError("the indices count from 1, but some rows use 0");
    table.notes.add("index", "the index 0",
                    "is used, which training did not; if that file counted from 1 and this one "
                    "counts from 0, the columns are mismatched");
  }
  std::vector<Column> columns;
  for (const Feature& feature : expected.features) {
    const auto index =
        expected.positional ? first_index + columns.size() : parse_index(feature.name);
    if (!index) {
      throw InputError(fmt::format("the column {} is missing; a LIBSVM file has only numbered ones",
                                   in_quotes(feature.name)));
    }
    columns.push_back(entries->column(feature.name, *index));
  }
  return columns;
}

}  // namespace sturdyboost

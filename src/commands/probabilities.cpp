#include "commands/probabilities.hpp"

#include "ingest/dataset.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <numeric>

namespace sturdyboost {
namespace {

const Column* find_column(const Table& table, const std::string& name) {
  const auto column = std::ranges::find(table.columns(), name, &Column::name);
  return column == table.columns().end() ? nullptr : &*column;
}

/// For each of the data's rows, the row of `ids` that has its identifier. It stops short at the
/// first for which there is not exactly one.
std::vector<std::size_t> rows_by_identifier(const Column& ids, const Records& records,
                                            std::size_t id_column) {
  constexpr std::size_t kRepeated = SIZE_MAX;
  std::vector<std::string> keys(ids.rows());
  TextMap<std::size_t> row_of;
  for (std::size_t row = 0; row < ids.rows(); ++row) {
    const auto code = static_cast<std::int32_t>(ids.at(row));
    if (code != kMissingCode) keys[row] = value_key(ids.categories()[code]);
    if (!row_of.try_emplace(keys[row], row).second) row_of[keys[row]] = kRepeated;
  }
  std::vector<std::size_t> rows;
  bool is_in_order = ids.rows() == records.size();
  for (std::size_t row = 0; row < records.size(); ++row) {
    const std::string key = value_key(records.row(row)[id_column]);
    // Identifiers may repeat or be missing for as long as both files have the same order.
    is_in_order = is_in_order && (keys[row] == key || keys[row].empty());
    const auto entry = row_of.find(key);
    if (!is_in_order && (entry == row_of.end() || entry->second == kRepeated)) break;
    rows.push_back(is_in_order ? row : entry->second);
  }
  return rows;
}

std::vector<std::size_t> matching_rows(const std::string& path, const Table& table,
                                       const AuditedFile& data) {
  const auto id = data.identifier();
  if (const Column* ids = id ? find_column(table, data.header.columns[*id].name) : nullptr) {
    std::vector<std::size_t> rows = rows_by_identifier(*ids, data.records, id.value());
    if (rows.size() == data.rows) return rows;
    // A column that is only named like an identifier may mean another thing in each file.
    if (data.id_column) {
      throw InputError(fmt::format("{}: there must be one row whose {} is {}", path,
                                   in_quotes(ids->name()),
                                   in_quotes(data.records.row(rows.size())[id.value()])));
    }
  }
  if (table.rows() != data.rows) {
    throw InputError(fmt::format("{} has {}, but the data has {}", path,
                                 counted(table.rows(), "row"), with_commas(data.rows)));
  }
  std::vector<std::size_t> rows(data.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace

Matrix read_probabilities(const std::string& path, const std::vector<std::string>& classes,
                          const AuditedFile& data, Listener& listener) {
  std::vector<NamedColumn> wanted;
  for (const std::string prefix : {"p_", ""}) {
    for (const std::string& name : classes)
      wanted.push_back({.name = prefix + name, .optional = true});
  }
  if (const auto id = data.identifier()) {
    wanted.push_back({data.header.columns[*id].name, ColumnKind::kCategory, true});
  }
  // Classes may be numbers, which would make a header look like data.
  const Table table = read_columns(path, wanted, {.header = true}, listener);

  std::vector<const Column*> columns;
  for (const std::string& name : classes) {
    const Column* const prefixed = find_column(table, "p_" + name);
    if (columns.emplace_back(prefixed ? prefixed : find_column(table, name)) != nullptr) continue;
    throw InputError(fmt::format("{}: the column {} is missing", path, in_quotes("p_" + name)));
  }
  const std::vector<std::size_t> rows = matching_rows(path, table, data);
  Matrix probabilities(rows.size(), classes.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t k = 0; k < classes.size(); ++k)
      probabilities(row, k) = columns[k]->at(rows[row]);
  }
  return probabilities;
}

}  // namespace sturdyboost

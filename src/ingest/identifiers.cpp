#include "ingest/identifiers.hpp"

#include "data/rarity.hpp"
#include "ingest/column_names.hpp"
#include "ingest/text/spelling.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace sturdyboost {
namespace {

/// The heading of an index without a name, as it is saved and as pandas reads it back.
bool names_a_frame_index(std::string_view name) {
  const std::string key = name_key(name);
  return key.empty() || key.starts_with("unnamed:0") || key == "indexlevel0";
}

/// A row's number says nothing of what the row describes.
bool names_a_row_number(std::string_view name) {
  constexpr std::array kNames = {"index",    "idx",         "level0", "row",   "rowid",
                                 "rowindex", "rownumber",   "rownum", "rowno", "rownames",
                                 "rowname",  "#",           "sno",    "srno",  "slno",
                                 "recordno", "recordnumber"};
  std::string key = name_key(name);
  std::erase(key, '.');
  return names_a_frame_index(name) || std::ranges::count(kNames, key) > 0;
}

std::vector<double> values_of(const Column& column) {
  std::vector<double> values(column.rows());
  column.read(0, values);
  return values;
}

bool has_identifying_text(const Column& column) {
  std::vector<std::int64_t> rows(column.categories().size());
  for (const double code : values_of(column)) {
    if (code != kMissingCode) ++rows[static_cast<std::size_t>(code)];
  }
  Rarity rarity;
  for (const std::int64_t count : rows) {
    if (count > 0) rarity.add(count);
  }
  return rarity.is_identifier();
}

bool has_serial_numbers(const Column& column) {
  std::vector<double> values = values_of(column);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  if (values.size() < 10 || !std::ranges::all_of(values, is_whole)) return false;
  // The index of frames that were joined starts again with each.
  if (names_a_frame_index(column.name())) return true;
  std::ranges::sort(values);
  return 10 * std::ranges::unique(values).size() <= values.size();
}

}  // namespace

bool names_an_identifier(std::string_view name) {
  if (names_a_row_number(name) || name_key(name) == "id") return true;
  if (name.size() < 3 || !equals_in_any_case(name.substr(name.size() - 2), "id")) return false;
  const char before = name[name.size() - 3];
  const bool is_small = before >= 'a' && before <= 'z';
  const bool is_capital = before >= 'A' && before <= 'Z';
  return is_small ? name[name.size() - 2] == 'I' : !is_capital;
}

Column marked_if_identifier(const Column& column) {
  const bool identifies = column.kind() == ColumnKind::kCategory
                              ? has_identifying_text(column)
                              : column.kind() == ColumnKind::kNumber &&
                                    names_an_identifier(column.name()) &&
                                    has_serial_numbers(column);
  return identifies ? column.as_identifier() : column;
}

bool has_no_values(const Column& column) {
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (!std::isnan(column.at(row))) return false;
  }
  return true;
}

std::optional<Column> ids_among(std::span<const Column> columns) {
  const Column* best = nullptr;
  for (const Column& column : columns) {
    if (!column.is_identifier() || names_a_row_number(column.name())) continue;
    const bool is_better = best == nullptr || (names_an_identifier(column.name()) &&
                                               !names_an_identifier(best->name()));
    if (is_better) best = &column;
  }
  if (best == nullptr) return std::nullopt;
  if (best->kind() == ColumnKind::kCategory) return *best;
  std::vector<std::string> texts;
  texts.reserve(best->rows());
  for (const double value : values_of(*best)) {
    // Longer numbers have been rounded, and different ones would seem the same.
    texts.push_back(std::abs(value) < 0x1p53 ? number_text(value) : "");
  }
  return Column::text(best->name(), texts);
}

std::vector<std::int64_t> group_numbers(const Column& names, std::span<const std::int64_t> places) {
  std::vector<std::uint64_t> hashes;
  for (const std::string& name : names.categories()) {
    std::uint64_t& hash = hashes.emplace_back(mix(0, name.size()));
    for (const unsigned char letter : name) hash = mix(hash, letter);
  }
  std::vector<std::int64_t> numbers;
  numbers.reserve(names.rows());
  for (const double code : values_of(names)) {
    const std::int64_t place = places.empty() ? std::ssize(numbers) : places[numbers.size()];
    numbers.push_back(code == kMissingCode ? place : hashes[static_cast<std::size_t>(code)]);
  }
  return numbers;
}

}  // namespace sturdyboost

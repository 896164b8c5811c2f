#include "ingest/column_names.hpp"

#include "ingest/text/numbers.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>

namespace sturdyboost {

std::string name_key(std::string_view name) {
  // NumPy writes a header as a comment.
  if (name.starts_with("# ")) name.remove_prefix(2);
  std::string key = folded(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '\n'; });
  return key;
}

ColumnNames::ColumnNames(const TableHeader& header) : header_(&header) {
  const auto add = [](Index& index, std::string name, std::size_t column) {
    const auto [entry, is_new] = index.try_emplace(std::move(name), column);
    if (!is_new) entry->second.reset();
  };
  for (std::size_t column = 0; column < header.columns.size(); ++column) {
    add(by_name_, header.columns[column].name, column);
    add(by_key_, name_key(header.columns[column].name), column);
  }
}

std::optional<std::size_t> ColumnNames::exactly(std::string_view name) const {
  const auto entry = by_name_.find(name);
  if (entry == by_name_.end()) return std::nullopt;
  if (!entry->second)
    throw InputError(fmt::format("two columns are named {}; rename one", in_quotes(name)));
  return entry->second;
}

std::optional<std::size_t> ColumnNames::find(std::string_view name) const {
  if (const auto column = exactly(name)) return column;
  const auto entry = by_key_.find(name_key(name));
  return entry == by_key_.end() ? std::nullopt : entry->second;
}

std::size_t ColumnNames::given(std::string_view option, std::string_view name) const {
  if (const auto column = find(name)) return *column;
  const std::size_t number = parse_index(name).value_or(0);
  if (number >= 1 && number <= header_->columns.size()) return number - 1;
  throw InputError(
      fmt::format("there is no column {} for {}; {}", in_quotes(name), option, summary()));
}

std::vector<std::size_t> ColumnNames::all_given(std::string_view option,
                                                const std::vector<std::string>& names) const {
  std::vector<std::size_t> columns;
  for (std::string_view rest : names) {
    for (std::size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1)) {
      comma = find(rest) ? std::string_view::npos : rest.find(',');
      columns.push_back(given(option, trimmed(rest.substr(0, comma))));
    }
  }
  return columns;
}

std::string ColumnNames::summary() const {
  std::vector<std::string> names;
  names.reserve(header_->columns.size());
  for (const FileColumn& column : header_->columns) names.push_back(column.name);
  if (names.size() > 1) return "the columns are " + quoted_list(names, 20);
  return fmt::format("the only column is {} (if cells run together, give --separator)",
                     quoted_list(names));
}

}  // namespace sturdyboost

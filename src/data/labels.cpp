#include <sturdyboost/error.hpp>
#include <sturdyboost/table.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "data/value_index.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

bool is_whole(double value) { return std::abs(value) < 0x1p63 && value == std::trunc(value); }

/// "+1" and "1.0" are numbers, as any reader would take them, but "01" is a code.
LabelType type_of(std::span<const std::string> classes) {
  LabelType type = LabelType::kInteger;
  std::set<double> seen;
  for (std::string_view name : classes) {
    const auto number = parse_number(name);
    if (!number || !seen.insert(*number).second) return LabelType::kText;
    if (name.starts_with('+')) name.remove_prefix(1);
    const bool is_plain = number_text(*number) == name;
    if (!is_plain && name.find('.') == std::string_view::npos) return LabelType::kText;
    if (!is_plain || !is_whole(*number)) type = LabelType::kReal;
  }
  return type;
}

Labels from_numbers(const Column& column) {
  std::vector<double> values(column.rows());
  column.read(0, values);
  std::vector<double> distinct = values;
  std::erase_if(distinct, [](double value) { return std::isnan(value); });
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

  Labels labels{.codes = {}, .classes = {}, .name = column.name()};
  for (const double value : distinct) labels.classes.push_back(number_text(value));
  labels.codes.reserve(values.size());
  for (const double value : values) {
    const auto position = std::ranges::lower_bound(distinct, value) - distinct.begin();
    labels.codes.push_back(std::isnan(value) ? kMissingCode : static_cast<std::int32_t>(position));
  }
  return labels;
}

Labels from_categories(const Column& column) {
  Labels given{{}, {column.categories().begin(), column.categories().end()}, {}, column.name()};
  std::vector<bool> used(given.classes.size());
  given.codes.reserve(column.rows());
  for (std::size_t row = 0; row < column.rows(); ++row) {
    given.codes.push_back(static_cast<std::int32_t>(column.at(row)));
    if (given.codes.back() != kMissingCode) used[given.codes.back()] = true;
  }
  std::vector<std::string> classes;
  for (std::size_t code = 0; code < used.size(); ++code) {
    if (used[code]) classes.push_back(given.classes[code]);
  }
  std::ranges::sort(classes);
  classes.erase(std::ranges::unique(classes).begin(), classes.end());
  if (std::ranges::all_of(classes,
                          [](const auto& name) { return parse_number(name).has_value(); })) {
    std::ranges::stable_sort(classes, {}, parse_number);
  }
  return {given.codes_in(classes), classes, {}, column.name()};
}

}  // namespace

Labels Labels::from_text(std::span<const std::string> values, std::string name) {
  return from_column(Column::text(std::move(name), values));
}

Labels Labels::from_column(const Column& column) {
  Labels labels = is_coded(column.kind()) ? from_categories(column) : from_numbers(column);
  labels.type = type_of(labels.classes);
  return labels;
}

std::vector<std::int32_t> Labels::codes_in(std::span<const std::string> others) const {
  ValueIndex index;
  for (std::int32_t code = 0; code < std::ssize(others); ++code) index.add(others[code], code);
  std::vector<std::int32_t> translation;
  translation.reserve(classes.size());
  for (const std::string& own : classes)
    translation.push_back(index.find(own).value_or(kMissingCode));

  std::vector<std::int32_t> result = codes;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (codes[row] == kMissingCode) continue;
    if (codes[row] < 0 || codes[row] >= std::ssize(classes)) {
      throw InputError("the label code in row " + std::to_string(row + 1) + " is not a class");
    }
    result[row] = translation[codes[row]];
    if (result[row] == kMissingCode) {
      throw InputError("the label " + in_quotes(classes[codes[row]]) + " in row " +
                       std::to_string(row + 1) + " is not one of the classes " +
                       listed(others, 10));
    }
  }
  return result;
}

}  // namespace sturdyboost

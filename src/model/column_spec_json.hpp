#pragma once

// A feature's "reading" in the model file. What was not decided is left out.

#include <sturdyboost/table.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

template <class Json>
Json column_spec_json(const ColumnSpec& spec) {
  Json entry = Json::object();
  if (spec.decimal_mark) entry["decimal_comma"] = *spec.decimal_mark == DecimalMark::kComma;
  if (spec.date_order) entry["day_first"] = *spec.date_order == DateOrder::kDayFirst;
  if (!spec.date_pattern.empty()) entry["date_pattern"] = spec.date_pattern;
  if (!spec.missing.empty()) entry["missing"] = spec.missing;
  if (!spec.not_missing.empty()) entry["not_missing"] = spec.not_missing;
  return entry;
}

template <class Json>
ColumnSpec read_column_spec(const Json& entry) {
  ColumnSpec spec{.date_pattern = entry.value("date_pattern", ""),
                  .missing = entry.value("missing", std::vector<std::string>()),
                  .not_missing = entry.value("not_missing", std::vector<std::string>())};
  if (entry.contains("decimal_comma")) {
    spec.decimal_mark =
        entry.value("decimal_comma", false) ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  if (entry.contains("day_first")) {
    spec.date_order =
        entry.value("day_first", false) ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  return spec;
}

}  // namespace sturdyboost

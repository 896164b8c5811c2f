#include "study/study_rows.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "data/checks.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

using Rows = std::vector<std::size_t>;

/// The groups, or else the single rows, by the class of their first row.
std::vector<std::vector<Rows>> units_by_class(const Dataset& data) {
  std::map<std::int64_t, Rows> units;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    units[data.groups.empty() ? static_cast<std::int64_t>(row) : data.groups[row]].push_back(row);
  }
  std::vector<std::vector<Rows>> by_class(data.labels.classes.size());
  for (auto& [group, rows] : units)
    by_class[data.labels.codes[rows.front()]].push_back(std::move(rows));
  return by_class;
}

std::vector<double> values_of(const Column& column) {
  std::vector<double> values(column.rows());
  column.read(0, values);
  return values;
}

std::vector<bool> incomplete_rows(const Table& table) {
  std::vector<bool> incomplete(table.rows());
  for (const Column& column : table.columns()) {
    const std::vector<double> values = values_of(column);
    for (std::size_t row = 0; row < values.size(); ++row) {
      const bool has_no_code = is_coded(column.kind()) && values[row] == kMissingCode;
      if (has_no_code || std::isnan(values[row])) incomplete[row] = true;
    }
  }
  return incomplete;
}

}  // namespace

Holdout stratified_holdout(const Dataset& data, double test_share, std::uint64_t seed) {
  Random random(seed);
  Holdout holdout;
  for (std::vector<Rows>& units : units_by_class(data)) {
    random.shuffle(units);
    const auto due =
        static_cast<std::size_t>(std::round(test_share * static_cast<double>(units.size())));
    for (std::size_t i = 0; i < units.size(); ++i) {
      Rows& side = i < due && i + 1 < units.size() ? holdout.test : holdout.train;
      side.insert(side.end(), units[i].begin(), units[i].end());
    }
  }
  std::ranges::sort(holdout.train);
  std::ranges::sort(holdout.test);
  return holdout;
}

Dataset usable_rows(const StudyData& given, const StudySettings& settings,
                    const DataOptions& options, std::vector<std::string>& notes) {
  const Dataset& data = given.data;
  check_rows(data);
  if (!options.drop_unlabelled) check_labelled(data.labels.codes, true);
  if (!data.times.empty() || !data.verified.empty()) {
    throw InputError(
        "a study splits and flips rows at random, so it takes no times or verified labels");
  }
  const auto incomplete =
      settings.complete_rows ? incomplete_rows(data.features) : std::vector<bool>(data.rows());
  Rows kept;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const bool weighs = data.weights.empty() || data.weights[row] > 0;
    if (weighs && data.labels.codes[row] != kMissingCode && !incomplete[row]) kept.push_back(row);
  }
  if (kept.empty())
    throw InputError(settings.complete_rows ? "no row is complete"
                                            : "no row has a label and a weight");
  if (kept.size() < data.rows()) {
    notes.push_back(fmt::format(
        "{}: {} of {} rows are used; the others lack {}a label or a weight.", given.name,
        kept.size(), data.rows(), settings.complete_rows ? "a value, " : ""));
  }
  Dataset usable = data.take(kept);
  // This makes every check that training would.
  const TrainingSet checked(usable, nullptr, options, Context());
  for (const std::string& note : checked.notes())
    notes.push_back(fmt::format("{}: {}", given.name, note));
  if (stratified_holdout(usable, settings.test_share, 0).test.empty()) {
    throw InputError("there are too few rows to hold any out");
  }
  return usable;
}

Digest digest_of(const Dataset& data) {
  Digest digest;
  for (const Column& column : data.features.columns()) {
    digest.whole(static_cast<std::uint64_t>(column.kind()));
    for (const std::string& category : column.categories()) digest.text(category);
    // Journals hold cells in which all the rarer of so many categories were one.
    if (column.categories().size() > kValueBins) digest.text("scored");
    for (const double value : values_of(column)) digest.real(value);
    for (std::size_t i = 1; i < column.width(); ++i) {
      for (const double value : values_of(column.component(i))) digest.real(value);
    }
  }
  for (const std::string& name : data.labels.classes) digest.text(name);
  for (const std::int32_t code : data.labels.codes) digest.whole(code);
  for (const double weight : data.weights) digest.real(weight);
  for (const std::int64_t group : data.groups) digest.whole(group);
  return digest;
}

}  // namespace sturdyboost

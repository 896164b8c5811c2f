#include "audit/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_set>
#include <utility>

#include "audit/row_likeness.hpp"
#include "audit/source_trial.hpp"
#include "audit/telltale_columns.hpp"
#include "select/subproblem.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

/// Each try costs a fit.
constexpr int kMostTries = 4;
constexpr int kMostAcquittals = 2;

/// A column's values in the sample.
struct SuspectColumn {
  const Column* column;
  std::vector<double> values;
  bool is_ordered;
  bool is_named;
};

bool has_few_whole_values(std::span<const double> values, std::size_t most) {
  std::set<double> seen;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    seen.insert(value);
    if (value != std::floor(value) || seen.size() > most) return false;
  }
  return true;
}

/// Measurements are not suspected: where they matter less, the classes just overlap more.
std::optional<SuspectColumn> as_suspect(PossibleSource possible, const RowSample& sample,
                                        std::size_t total_rows) {
  const Column& column = *possible.column;
  std::vector<double> values = sample.gather([&](std::size_t row) { return column.at(row); });
  if (is_coded(column.kind())) {
    std::ranges::replace(values, kMissingCode, NAN);
    return SuspectColumn{&column, std::move(values), false, possible.is_named};
  }
  const bool is_date = column.kind() == ColumnKind::kDate;
  if (!is_date && has_few_whole_values(values, possible.is_named ? 1000 : 64))
    return SuspectColumn{&column, std::move(values), false, possible.is_named};
  if (is_date || possible.is_named || counts_rows(values, total_rows))
    return SuspectColumn{&column, std::move(values), true, possible.is_named};
  return std::nullopt;
}

/// The sampled rows as a problem that every worker has whole.
class SampledRows {
 public:
  SampledRows(const Problem& problem, const RowSample& sample)
      : weights(sample.take(problem.weights)),
        labels_(sample.take(problem.labels)),
        verified_(sample.take(problem.verified)),
        records_(sample.take(problem.records)),
        classes_(problem.classes) {}

  [[nodiscard]] Problem problem() const {
    return {.data = nullptr,
            .classes = classes_,
            .labels = labels_,
            .weights = weights,
            .verified = verified_,
            .records = records_};
  }

  /// It counts each record once, and no verified row.
  [[nodiscard]] SourceScreen screen(const Scores& scores) const {
    std::vector<double> counted = weights;
    std::unordered_set<std::uint64_t> seen(records_.size());
    for (std::size_t i = 0; i < counted.size(); ++i) {
      if (!verified_.empty() && verified_[i] != 0) counted[i] = 0;
      if (counted[i] > 0 && !records_.empty() && !seen.insert(records_[i]).second) counted[i] = 0;
    }
    return {scores, labels_, counted};
  }

  std::vector<double> weights;

 private:
  std::vector<std::int32_t> labels_;
  std::vector<std::uint8_t> verified_;
  std::vector<std::uint64_t> records_;
  std::span<const std::string> classes_;
};

struct Charge {
  std::size_t suspect = 0;
  std::vector<Lead> leads;
};

Charge strongest_charge(std::span<const SuspectColumn> suspects, const SampledRows& rows,
                        std::span<const Scores> opinions, const RowLikeness& likeness) {
  Charge strongest;
  for (const Scores& scores : opinions) {
    const SourceScreen screen = rows.screen(scores);
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      const SuspectColumn& suspect = suspects[i];
      std::vector<Lead> leads =
          suspect.is_ordered ? screen.along(suspect.values) : screen.among_values(suspect.values);
      std::erase_if(leads, [&](const Lead& lead) {
        return !suspect.is_named &&
               likeness.stands_apart(*suspect.column, suspect.values, lead.values);
      });
      if (leads.empty()) continue;
      if (strongest.leads.empty() || leads[0].shortfall > strongest.leads[0].shortfall)
        strongest = {i, std::move(leads)};
    }
  }
  return strongest;
}

/// Takes the weight of the rows whose value is in the stretch, and returns those that had any.
template <class Value>
std::vector<std::size_t> take_out(std::span<double> weights, const Value& value, Stretch stretch) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0 || !stretch.contains(value(row))) continue;
    weights[row] = 0;
    rows.push_back(row);
  }
  return rows;
}

/// Where a feature reverses the others' effect in much of a table, that is the pattern itself.
void acquit_interactions(std::vector<Source>& sources, std::span<const PossibleSource> columns) {
  constexpr double kReversedRate = 0.65;
  constexpr double kLargestReversedShare = 0.28;
  const auto is_reversed = [&](const Source& source) {
    return source.rate > kReversedRate &&
           !std::ranges::find(columns, source.column, &PossibleSource::column)->is_named;
  };
  double share = 0;
  for (const Source& source : sources) share += is_reversed(source) ? source.share : 0;
  if (share > kLargestReversedShare) std::erase_if(sources, is_reversed);
}

std::string value_text(const Column& column, double value) {
  if (is_coded(column.kind()))
    return in_quotes(column.categories()[static_cast<std::size_t>(value)]);
  constexpr double kLatestDate = 2.5e11;
  if (column.kind() == ColumnKind::kNumber || std::abs(value) > kLatestDate)
    return number_text(value);
  const std::chrono::sys_seconds time{std::chrono::seconds(std::llround(std::floor(value)))};
  const std::chrono::year_month_day day = std::chrono::floor<std::chrono::days>(time);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

}  // namespace

std::string Source::description() const {
  const std::string first = value_text(*column, values.first);
  const std::string last = value_text(*column, values.last);
  return fmt::format("{} is {}", in_quotes(column->name()),
                     first == last ? first : fmt::format("from {} to {}", first, last));
}

double Source::odds_to_flag() const { return rate / std::max(rate - 1.96 * rate_deviation, 1e-3); }

std::vector<PossibleSource> possible_sources(const Dataset& data,
                                             std::span<const Feature> features) {
  std::vector<PossibleSource> columns;
  for (const Column& column : data.sources.columns()) columns.push_back({&column, true});
  if (features.size() < 2 || features.size() > kMostFeaturesToSuspect) return columns;
  for (const Column& column : data.features.columns()) {
    const auto feature = std::ranges::find(features, column.name(), &Feature::name);
    if (feature == features.end() || feature->ignored) continue;
    if (is_measured(feature->kind) || feature->kind == ColumnKind::kCategory)
      columns.push_back({&column, false});
  }
  return columns;
}

std::vector<Source> find_sources(const Problem& problem, std::span<const PossibleSource> columns,
                                 const FirstLook& first, const BlindLook& look_without,
                                 const Context& context) {
  if (columns.empty()) return {};
  const std::size_t own_rows = columns[0].column->rows();
  const RowSample sample(context, own_rows, kRowsForSources);
  std::vector<SuspectColumn> suspects;
  for (const PossibleSource& column : columns) {
    if (auto suspect = as_suspect(column, sample, RowPlaces(context, own_rows).total()))
      suspects.push_back(std::move(*suspect));
  }
  if (suspects.empty()) return {};
  std::vector<Scores> opinions;
  opinions.push_back(sample_scores(first.best, sample));
  if (first.additive) opinions.push_back(first.additive());

  const RowLikeness likeness(columns, sample);
  SampledRows rows(problem, sample);
  std::vector<double> weights(problem.weights.begin(), problem.weights.end());
  const double total = total_weight(context, weights);
  std::vector<Source> sources;
  for (int tries = 0, acquittals = 0; tries < kMostTries && acquittals < kMostAcquittals; ++tries) {
    const auto [accused, leads] = strongest_charge(suspects, rows, opinions, likeness);
    if (leads.empty()) break;
    const SuspectColumn& suspect = suspects[accused];
    const auto value = [&](std::size_t row) { return suspect.column->at(row); };
    std::vector<double> others = weights;
    for (const Lead& lead : leads) take_out(others, value, lead.values);
    // What is left must be able to speak for the table.
    if (total_weight(context, others) < 0.4 * total) break;
    const Glance blind = look_without(others, sample);

    const std::size_t known = sources.size();
    for (const Lead& lead : leads) {
      const Trial trial{rows.problem(), suspect.values, blind,
                        opinions[0],    first.noise,    context.with_team(nullptr)};
      std::optional<Source> source = trial.hear(lead.values, suspect.is_ordered);
      if (!source) continue;
      source->column = suspect.column;
      const double before = total_weight(context, weights);
      source->rows = take_out(weights, value, source->values);
      source->share = (before - total_weight(context, weights)) / total;
      take_out(rows.weights, [&](std::size_t i) { return suspect.values[i]; }, source->values);
      sources.push_back(std::move(*source));
    }
    if (sources.size() > known) continue;
    suspects.erase(suspects.begin() + static_cast<std::ptrdiff_t>(accused));
    ++acquittals;
  }
  acquit_interactions(sources, columns);
  return sources;
}

std::vector<double> weights_without(std::span<const Source> sources,
                                    std::span<const double> weights) {
  std::vector<double> others(weights.begin(), weights.end());
  for (const Source& source : sources) {
    for (const std::size_t row : source.rows) others[row] = 0;
  }
  return others;
}

}  // namespace sturdyboost

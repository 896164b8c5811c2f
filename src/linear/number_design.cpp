#include "linear/number_design.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sturdyboost {
namespace {

constexpr double kLargestNumber = 1e90;

/// One column's values in a sample: all of them or, if most are 0, the others.
struct SampledColumn {
  bool is_sparse = false;
  /// Positions in the sample, if it is sparse.
  std::vector<std::uint32_t> positions;
  std::vector<double> values;
};

class ColumnSampler {
 public:
  ColumnSampler(const RowSample& sample, const Context& context)
      : sample_(sample), is_alone_(context.team() == nullptr) {
    if (!is_alone_ || sample.size() == 0) return;
    position_of_.assign(sample.members().back().row + 1, kAbsent);
    for (const auto [row, position] : sample.members()) position_of_[row] = position;
  }

  [[nodiscard]] SampledColumn operator()(const Column& column) const {
    SampledColumn kept{.is_sparse = true, .positions = {}, .values = {}};
    const auto keep = [&](std::uint32_t position, double value) {
      if (value == 0 || position == kAbsent) return;
      kept.positions.push_back(position);
      kept.values.push_back(value);
    };
    if (const Column::Sparse* entries = column.sparse(); entries != nullptr && is_alone_) {
      for (std::size_t i = 0; i < entries->indices.size(); ++i) {
        const std::size_t row = entries->indices[i];
        if (row < position_of_.size()) keep(position_of_[row], entries->values[i]);
      }
      if (is_mostly_zero(kept.values.size())) return kept;
      kept = {.is_sparse = true, .positions = {}, .values = {}};
    }
    std::vector<double> values = sample_.gather([&](std::size_t row) { return column.at(row); });
    if (!is_mostly_zero(values.size() - std::ranges::count(values, 0.0)))
      return {.is_sparse = false, .positions = {}, .values = std::move(values)};
    for (std::uint32_t i = 0; i < values.size(); ++i) keep(i, values[i]);
    return kept;
  }

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  [[nodiscard]] bool is_mostly_zero(std::size_t others) const {
    return 3 * others <= 2 * sample_.size();
  }

  const RowSample& sample_;
  bool is_alone_;
  std::vector<std::uint32_t> position_of_;
};

/// Cuts off the outer half percent at either end.
Ramp ramp_over(const SampledColumn& column, std::size_t feature) {
  Ramp ramp{.feature = static_cast<std::uint32_t>(feature)};
  std::vector<double> finite = column.values;
  std::erase_if(finite, [](double value) { return !(std::abs(value) < kLargestNumber); });
  if (finite.empty()) return ramp;
  const auto at_rank = [&](std::size_t rank) {
    std::ranges::nth_element(finite, finite.begin() + static_cast<std::ptrdiff_t>(rank));
    return finite[rank];
  };
  const std::size_t tail = finite.size() / 200;
  ramp.low = at_rank(tail);
  ramp.high = at_rank(finite.size() - 1 - tail);
  if (column.is_sparse) {
    ramp.low = std::min(ramp.low, 0.0);
    ramp.high = std::max(ramp.high, 0.0);
    return ramp;
  }
  double sum = 0;
  double count = 0;
  for (const double value : column.values) {
    sum += ramp.at(value);
    count += std::isnan(value) ? 0 : 1;
  }
  ramp.origin = sum / count;
  return ramp;
}

double reach_of(const Ramp& ramp) { return std::max(-ramp.low, ramp.high); }

/// What nine in ten of the sparse columns stay within.
double usual_reach(std::span<const Ramp> ramps, std::span<const SampledColumn> columns) {
  std::vector<double> reaches;
  for (std::size_t i = 0; i < ramps.size(); ++i) {
    if (columns[i].is_sparse) reaches.push_back(reach_of(ramps[i]));
  }
  if (reaches.empty()) return 1;
  const auto usual = reaches.begin() + std::ssize(reaches) * 9 / 10;
  std::ranges::nth_element(reaches, usual);
  return *usual;
}

}  // namespace

NumberDesign::NumberDesign(std::span<const Column* const> columns, const RowSample& sample,
                           const Context& context) {
  const ColumnSampler sampler(sample, context);
  std::vector<SampledColumn> sampled;
  for (std::size_t feature = 0; feature < columns.size(); ++feature) {
    if (columns[feature] == nullptr) continue;
    context.checkpoint();
    SampledColumn column = sampler(*columns[feature]);
    const Ramp ramp = ramp_over(column, feature);
    if (ramp.high - ramp.low < 1 / kLargestNumber) continue;
    for (double& value : column.values) value = ramp.at(value);
    ramps.push_back(ramp);
    sampled.push_back(std::move(column));
  }

  const double reach = usual_reach(ramps, sampled);
  for (std::size_t i = 0; i < ramps.size(); ++i) {
    const std::vector<double>& heights = sampled[i].values;
    const double power = std::inner_product(heights.begin(), heights.end(), heights.begin(), 0.0) /
                         static_cast<double>(sample.size());
    // A standardised column then weighs as much as one that is 0 or 1 by turns.
    units.push_back(sampled[i].is_sparse ? 1 / std::max(reach, reach_of(ramps[i]))
                                         : 0.5 / std::sqrt(power));
    powers.push_back(power * units[i] * units[i]);
  }
  const double row_power = std::accumulate(powers.begin(), powers.end(), 0.0);

  SparseMatrix by_column(sample.size());
  for (std::size_t i = 0; i < ramps.size(); ++i) {
    units[i] /= std::sqrt(row_power);
    powers[i] /= row_power;
    const SampledColumn column = std::move(sampled[i]);
    for (std::size_t at = 0; at < column.values.size(); ++at) {
      by_column.add(column.is_sparse ? column.positions[at] : at,
                    static_cast<float>(column.values[at] * units[i]));
    }
    by_column.end_row();
  }
  rows = by_column.transposed();
}

std::size_t NumberDesign::affordable_rows(std::span<const Column* const> columns, std::size_t rows,
                                          const Context& context) {
  constexpr std::size_t kMostEntries = 30'000'000;
  if (RowPlaces(context, rows).total() * columns.size() <= kMostEntries) return SIZE_MAX;
  const RowSample few(context, rows, 256);
  const std::size_t entries = NumberDesign(columns, few, context).rows.size();
  return kMostEntries / (1 + entries / few.size());
}

}  // namespace sturdyboost

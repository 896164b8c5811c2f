#include "audit/row_likeness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sturdyboost {

RowLikeness::RowLikeness(std::span<const PossibleSource> columns, const RowSample& sample) {
  constexpr std::size_t kMostColumns = 24;
  for (const std::size_t i : spread_rows(columns.size(), kMostColumns)) {
    if (columns[i].is_named) continue;
    const Column& column = *columns[i].column;
    const std::vector<double> values = sample.gather(
        [&](std::size_t row) { return std::isnan(column.at(row)) ? HUGE_VAL : column.at(row); });
    std::vector<double> ordered = values;
    const auto middle = ordered.begin() + std::ssize(ordered) / 2;
    std::ranges::nth_element(ordered, middle);
    const bool is_highest = *middle == std::ranges::max(ordered);
    Halves& halves = halves_.emplace_back(&column);
    for (const double value : values)
      halves.is_low.push_back(is_highest ? value < *middle : value <= *middle);
  }
}

bool RowLikeness::stands_apart(const Column& column, std::span<const double> values,
                               Stretch stretch) const {
  constexpr double kMarkedGap = 0.12;
  const auto differs = [&](const Halves& other) {
    std::array<double, 2> rows{1e-9, 1e-9};
    std::array<double, 2> low{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t side = stretch.contains(values[i]) ? 1 : 0;
      ++rows[side];
      low[side] += other.is_low[i] ? 1 : 0;
    }
    return other.column != &column &&
           std::abs(low[1] / rows[1] - low[0] / rows[0]) > kMarkedGap + 1 / std::sqrt(rows[1]);
  };
  const auto marked = std::ranges::count_if(halves_, differs);
  return marked >= 2 && 3 * marked >= std::ssize(halves_);
}

}  // namespace sturdyboost

#include "audit/source_screen.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

constexpr double kFewestRowsInSource = 15;
constexpr double kLargestShareInSource = 0.55;
constexpr double kSureShortfall = 4;
/// The share of the scores' slope that must be lost or, with many classes, of the rows.
constexpr double kLostSlope = 0.3;
constexpr double kLostHits = 0.08;

}  // namespace

SourceScreen::Counts& SourceScreen::Counts::operator+=(const Counts& other) {
  std::ranges::transform(rows, other.rows, rows.begin(), std::plus());
  std::ranges::transform(hits, other.hits, hits.begin(), std::plus());
  return *this;
}

SourceScreen::SourceScreen(const Scores& scores, std::span<const std::int32_t> labels,
                           std::span<const double> weights)
    : has_two_classes_(scores.outputs() == 1) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (weights[row] == 0) continue;
    std::size_t first = 0;
    double second = has_two_classes_ ? 0 : -HUGE_VAL;
    for (std::size_t k = 1; k < scores.outputs(); ++k) {
      second = std::max(second, std::min(scores[k][row], scores[first][row]));
      if (scores[k][row] > scores[first][row]) first = k;
    }
    order.emplace_back(scores[first][row] - second, rows_.size());
    rows_.push_back({row, 0, std::cmp_equal(labels[row], has_two_classes_ ? 1 : first)});
  }
  std::ranges::sort(order);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    Graded& graded = rows_[order[rank].second];
    graded.grade = static_cast<std::uint8_t>(rank * kGrades / order.size());
    ++all_.rows[graded.grade];
    all_.hits[graded.grade] += graded.is_hit ? 1 : 0;
  }
}

std::vector<SourceScreen::Part> SourceScreen::parts_by(std::span<const double> values,
                                                       std::size_t least_rows) const {
  std::map<double, Counts> by_value;
  for (const Graded& graded : rows_) {
    if (std::isnan(values[graded.row])) continue;
    Counts& counts = by_value[values[graded.row]];
    ++counts.rows[graded.grade];
    counts.hits[graded.grade] += graded.is_hit ? 1 : 0;
  }
  std::vector<Part> parts;
  for (const auto& [value, counts] : by_value) {
    const auto is_full = [&](const Counts& last) {
      return std::reduce(last.rows.begin(), last.rows.end()) >= static_cast<double>(least_rows);
    };
    if (parts.empty() || is_full(parts.back().counts)) parts.push_back({{value, value}});
    parts.back().values.last = value;
    parts.back().counts += counts;
  }
  return parts;
}

// A score test against the other rows' chances of a hit. With two classes those are first shifted
// to the group's own odds, since a shift is no fault.
double SourceScreen::shortfall(const Counts& group) const {
  const double rows = std::reduce(group.rows.begin(), group.rows.end());
  const double share = rows / static_cast<double>(rows_.size());
  if (rows < kFewestRowsInSource || share > kLargestShareInSource) return 0;
  std::array<double, kGrades> log_odds;
  for (std::size_t grade = 0; grade < kGrades; ++grade) {
    const double hits = all_.hits[grade] - group.hits[grade];
    log_odds[grade] = math::log((hits + 0.5) / (all_.rows[grade] - group.rows[grade] - hits + 0.5));
  }
  std::array<double, kGrades> surplus;
  std::array<double, kGrades> variances;
  double shift = 0;
  for (int step = 0; step < (has_two_classes_ ? 8 : 1); ++step) {
    for (std::size_t grade = 0; grade < kGrades; ++grade) {
      const double chance = math::sigmoid(log_odds[grade] + shift);
      surplus[grade] = group.hits[grade] - group.rows[grade] * chance;
      variances[grade] = group.rows[grade] * chance * (1 - chance) + 1e-9;
    }
    shift += math::clamp(std::accumulate(surplus.begin(), surplus.end(), 0.0) /
                             std::accumulate(variances.begin(), variances.end(), 0.0),
                         1.5);
  }
  const double centre =
      std::inner_product(variances.begin(), variances.end(), log_odds.begin(), 0.0) /
      std::accumulate(variances.begin(), variances.end(), 0.0);
  double lost = 0;
  double variance = 1;
  for (std::size_t grade = 0; grade < kGrades; ++grade) {
    const double lever = has_two_classes_ ? log_odds[grade] - centre : 1;
    lost -= lever * surplus[grade];
    variance += lever * lever * variances[grade];
  }
  const double deviations = lost * std::sqrt((1 - share) / variance);
  const bool is_large = lost > (has_two_classes_ ? kLostSlope * variance : kLostHits * rows);
  return is_large && deviations > kSureShortfall ? deviations : 0;
}

std::vector<Lead> SourceScreen::among_values(std::span<const double> values) const {
  std::vector<std::pair<Lead, double>> found;
  for (const auto& [value, counts] : parts_by(values, 1)) {
    if (const double deviations = shortfall(counts); deviations > 0)
      found.emplace_back(Lead{value, deviations},
                         std::reduce(counts.rows.begin(), counts.rows.end()));
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const auto& one) { return one.first.shortfall; });
  std::vector<Lead> leads;
  double room = kLargestShareInSource * static_cast<double>(rows_.size());
  for (const auto& [lead, rows] : found) {
    room -= rows;
    if (room >= 0) leads.push_back(lead);
  }
  return leads;
}

std::vector<Lead> SourceScreen::along(std::span<const double> values) const {
  constexpr std::size_t kParts = 64;
  const std::vector<Part> parts = parts_by(values, rows_.size() / kParts + 1);
  std::vector<Lead> worst;
  for (std::size_t first = 0; first < parts.size(); ++first) {
    Counts counts;
    for (std::size_t last = first; last < parts.size(); ++last) {
      const double deviations = shortfall(counts += parts[last].counts);
      if (deviations > (worst.empty() ? 0 : worst[0].shortfall))
        worst = {{{parts[first].values.first, parts[last].values.last}, deviations}};
    }
  }
  return worst;
}

}  // namespace sturdyboost

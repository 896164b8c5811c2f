#include "noise/noise_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/link.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// A class's own label must stay this much likelier than any other, or the classes could swap
/// names.
constexpr double kLeastLead = 0.04;

double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Matrix with_diagonal(Matrix flips) {
  for (std::size_t k = 0; k < flips.rows(); ++k) flips(k, k) = 1 - sum(flips.row(k));
  return flips;
}

void spare_trusted(Matrix& flips, const NoiseFacts& facts) {
  for (std::size_t k = 0; k < flips.rows(); ++k) {
    flips(k, k) = 0;
    for (std::size_t label = 0; label < facts.trusted.size(); ++label) {
      if (facts.trusted[label] != 0) flips(k, label) = 0;
    }
  }
}

/// The multiple of the flips at which some class's lead is used up; 0 if there are no flips.
double room_for(const Matrix& flips) {
  double worst = 0;
  for (std::size_t k = 0; k < flips.rows(); ++k)
    worst = std::max(worst, sum(flips.row(k)) + std::ranges::max(flips.row(k)));
  return worst > 0 ? (1 - kLeastLead) / worst : 0;
}

Matrix scaled(Matrix flips, double factor) {
  for (double& chance : flips.values()) chance *= factor;
  return flips;
}

FlipPattern pattern(const Matrix& flips, double log_prior) {
  return {scaled(flips, room_for(flips)), log_prior};
}

Matrix mean_chances(const Evidence& evidence) {
  const std::size_t members = evidence.members.size();
  const Blend even{std::vector(members, 1 / static_cast<double>(members)),
                   std::vector(evidence.classes, 0.0)};
  return to_probabilities(even.of(evidence.members), 1, Context({1}));
}

/// Flips in proportion to how much each class's rows look like each other class, as people make
/// them.
Matrix likenesses(const Evidence& evidence, const Matrix& chances) {
  Matrix flips(evidence.classes, evidence.classes);
  for (std::size_t row = 0; row < evidence.rows(); ++row) {
    const auto own = flips.row(evidence.labels[row]);
    std::ranges::transform(own, chances.row(row), own.begin(), std::plus());
  }
  for (std::size_t k = 0; k < evidence.classes; ++k) {
    const double rows = sum(flips.row(k));
    for (double& chance : flips.row(k)) chance /= rows + 1;
  }
  return flips;
}

/// The labels of the rows that most surely belong to each class, as counts of class and label.
Matrix labels_of_surest(const Evidence& evidence, const Matrix& chances) {
  Matrix counts(evidence.classes, evidence.classes);
  std::vector<std::size_t> rows(evidence.labels.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t k = 0; k < evidence.classes; ++k) {
    const auto surest =
        rows.begin() + std::ranges::count(evidence.labels, static_cast<std::int32_t>(k)) / 2;
    std::ranges::nth_element(rows, surest, std::greater(),
                             [&](std::size_t row) { return std::pair(chances(row, k), row); });
    for (const std::size_t row : std::span(rows.begin(), surest))
      counts(k, evidence.labels[row]) += 1;
  }
  return counts;
}

/// Flips that are alike for all pairs of classes, but for a few pairs that are often confused.
struct Confusions {
  Matrix flips;
  /// What singling out those pairs costs in prior probability.
  double log_prior = 0;
};

Confusions find_confusions(const Matrix& counts, const NoiseFacts& facts) {
  constexpr int kPasses = 4;
  constexpr double kFewestRows = 2;
  constexpr double kLargestChance = 0.45;
  const std::size_t classes = counts.rows();
  const auto others = static_cast<double>(classes - 1);
  const double cost_of_pair = math::log(others) + 1;
  double kept = 0;
  for (std::size_t k = 0; k < classes; ++k) kept += counts(k, k);
  double usual = (1 - kept / std::max(sum(counts.values()), 1.0)) / others;

  // Each pass singles out the pairs that the usual chance cannot explain, and takes it anew from
  // the rest.
  Confusions found{Matrix(classes, classes)};
  for (int pass = 0; pass < kPasses; ++pass) {
    double flipped = 0.5;
    double occasions = others;
    found.log_prior = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      const double rows = sum(counts.row(k));
      const double expected = std::max(usual * rows, 1e-9);
      for (std::size_t label = 0; label < classes; ++label) {
        if (label == k) continue;
        const double seen = counts(k, label);
        const double poisson_surprise = seen * math::log(seen / expected) - (seen - expected);
        if (seen > std::max(expected, kFewestRows) && poisson_surprise > cost_of_pair + 1) {
          found.flips(k, label) = std::min(seen / (rows + 1), kLargestChance);
          found.log_prior -= cost_of_pair;
        } else {
          found.flips(k, label) = usual;
          flipped += seen;
          occasions += rows;
        }
      }
    }
    usual = flipped / occasions;
  }
  spare_trusted(found.flips, facts);
  found.flips = scaled(found.flips, std::min(1.0, room_for(found.flips)));
  return found;
}

/// Expectation-maximisation, from the labels of each class's surest rows.
Confusions learn_confusions(const Evidence& evidence, const Matrix& chances,
                            const NoiseFacts& facts) {
  constexpr int kPasses = 6;
  Confusions found = find_confusions(labels_of_surest(evidence, chances), facts);
  BlendFit fit(evidence);
  for (int pass = 0; pass < kPasses; ++pass) {
    const Matrix noise = with_diagonal(found.flips);
    fit.refit(noise);
    found = find_confusions(fit.tally(noise).counts, facts);
  }
  return found;
}

/// Of two classes' chances to flip, the shares that may be the first's.
std::vector<double> shares_of_flips(const Evidence& evidence) {
  constexpr int kSteps = 15;
  constexpr double kLeast = 0.005;
  std::vector<double> shares;
  for (int i = 0; i <= kSteps; ++i)
    shares.push_back(std::clamp(1.0 * i / kSteps, kLeast, 1 - kLeast));
  // Beside a rare class even the least of those is many rows, so the common class needs finer ones.
  const bool is_first_common =
      2 * std::ranges::count(evidence.labels, 0) > std::ssize(evidence.labels);
  if (const double telling = evidence.telling_share(); telling < 0.5) {
    for (const double share : {4 * kLeast, kLeast * std::sqrt(telling) / 2, kLeast * telling / 4})
      shares.push_back(is_first_common ? share : 1 - share);
  }
  return shares;
}

}  // namespace

Matrix FlipPattern::at(double strength) const { return with_diagonal(scaled(flips, strength)); }

std::vector<FlipPattern> flip_patterns(const Evidence& evidence, const NoiseFacts& facts) {
  const double log_half = math::log(0.5);
  Matrix uniform(evidence.classes, evidence.classes, 1);
  spare_trusted(uniform, facts);
  if (room_for(uniform) == 0) return {};
  if (evidence.classes == 2 && uniform(0, 1) != uniform(1, 0)) return {pattern(uniform, 0)};

  std::vector patterns{pattern(uniform, log_half)};
  if (evidence.classes > 2) {
    Matrix by_share(evidence.classes, evidence.classes);
    for (const std::int32_t label : evidence.labels) by_share(0, label) += 1;
    for (std::size_t k = 1; k < evidence.classes; ++k)
      std::ranges::copy(by_share.row(0), by_share.row(k).begin());
    const Matrix chances = mean_chances(evidence);
    for (Matrix flips : {by_share, likenesses(evidence, chances)}) {
      spare_trusted(flips, facts);
      if (room_for(flips) > 0) patterns.push_back(pattern(flips, math::log(0.1)));
    }
    const auto [flips, log_prior] = learn_confusions(evidence, chances, facts);
    patterns.push_back(pattern(flips, math::log(0.3) + log_prior));
    // The scores have learnt part of any confusion, and the labels cannot show how much.
    patterns.back().doubt = 0.06;
    return patterns;
  }
  const std::vector<double> shares = shares_of_flips(evidence);
  for (const double share : shares) {
    Matrix flips(2, 2);
    flips(0, 1) = share;
    flips(1, 0) = 1 - share;
    patterns.push_back(pattern(flips, log_half - math::log(static_cast<double>(shares.size()))));
  }
  return patterns;
}

}  // namespace sturdyboost

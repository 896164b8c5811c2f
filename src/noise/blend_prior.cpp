#include "noise/blend_prior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// Keeps a member that has learnt next to nothing from being magnified without bound.
constexpr double kLeastSpread = 0.05;

// A level is the logarithm of the true log-odds' spread, and a shape that of the scores'
// bimodality. `python -m bench.prior` fits the next seven constants.

// The level is usually about kLevelOfClusters + kLevelPerShape times the shape.
constexpr double kLevelOfClusters = 1.75;
constexpr double kLevelPerShape = 1.44;
constexpr double kLevelDeviation = 0.311;
// A weak signal has a level of its own, and grows likelier as the scores near a bell curve.
constexpr double kWeakLevel = -0.368;
constexpr double kWeakDeviation = 0.478;
constexpr double kEvenBimodality = 0.403;
constexpr double kWeakOddsPerShape = -18.6;

/// Trees learn part of the flips as overlap, so the fitted level would put the rate too low.
constexpr double kLeanToNoise = 0.33;
/// The odds of a problem that is like neither kind.
constexpr double kOddsOfStranger = 0.005;

struct Moments {
  double mean = 0;
  double variance = 0;
  /// Sarle's coefficient: 1/3 for a normal distribution, and 1 for two points.
  double bimodality = 0;
};

Moments moments_of(const double* values, std::span<const double> weights) {
  const auto rows = static_cast<double>(weights.size());
  const double mean = std::inner_product(weights.begin(), weights.end(), values, 0.0) / rows;
  double second = 1e-12;
  double third = 0;
  double fourth = 3e-24;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const double gap = values[row] - mean;
    const double square = weights[row] / rows * gap * gap;
    second += square;
    third += square * gap;
    fourth += square * gap * gap;
  }
  return {mean, second, (third * third / second + second * second) / fourth};
}

}  // namespace

Scores Blend::of(std::span<const Scores> members) const {
  Scores sum(members.front().rows(), offsets);
  for (std::size_t m = 0; m < members.size(); ++m) sum.add(members[m], weights[m]);
  return sum;
}

BlendPrior::BlendPrior(const Evidence& evidence)
    : means_(evidence.members.size(), outputs_for(evidence.classes)),
      spreads_(evidence.members.size(), 1.0),
      usual_{1, 0, evidence.is_calibrated ? 0.25 : kLevelDeviation},
      odds_of_stranger_(evidence.is_shifted ? 0 : kOddsOfStranger),
      offset_deviation_(evidence.is_calibrated ? 0.5 : 3),
      is_calibrated_(evidence.is_calibrated) {
  if (evidence.is_shifted) offset_deviation_ = 30;
  if (is_calibrated_) return;
  // A rare class lies in the scores' tail, so the log-odds of the mean row may be far from even.
  offset_deviation_ /= std::sqrt(evidence.telling_share());
  const auto outputs = static_cast<double>(means_.columns());
  for (std::size_t m = 0; m < spreads_.size(); ++m) {
    double variance = 0;
    for (std::size_t k = 0; k < means_.columns(); ++k) {
      const Moments moments = moments_of(evidence.members[m][k], evidence.weights);
      means_(m, k) = moments.mean;
      variance += moments.variance / outputs;
    }
    spreads_[m] = std::sqrt(variance) + kLeastSpread;
  }
  const Scores even =
      blend_at(std::vector(spreads_.size() + means_.columns(), 0.0)).of(evidence.members);
  double shape = 0;
  for (std::size_t k = 0; k < even.outputs(); ++k)
    shape += math::log(moments_of(even[k], evidence.weights).bimodality) / outputs;
  usual_.centre = kLevelOfClusters + kLeanToNoise + kLevelPerShape * shape;
  weak_ = {std::min(1e3, math::exp(kWeakOddsPerShape * (shape - math::log(kEvenBimodality)))),
           kWeakLevel, kWeakDeviation};
}

Blend BlendPrior::blend_at(std::span<const double> point) const {
  Blend blend{{}, {point.begin() + std::ssize(spreads_), point.end()}};
  for (std::size_t m = 0; m < spreads_.size(); ++m) {
    blend.weights.push_back(math::exp(point[m]) / static_cast<double>(spreads_.size()) /
                            spreads_[m]);
    for (std::size_t k = 0; k < blend.offsets.size(); ++k)
      blend.offsets[k] -= blend.weights[m] * means_(m, k);
  }
  return blend;
}

double BlendPrior::cost(std::span<const double> point, std::span<double> gradient) const {
  double cost = 0;
  const auto slope_of_normal = [&cost](double value, double deviation) {
    cost += value * value / (2 * deviation * deviation);
    return value / (deviation * deviation);
  };
  const auto members = static_cast<double>(spreads_.size());
  double spread = 0;
  double mean_level = 0;
  for (const double level : point.first(spreads_.size())) {
    spread += math::exp(level) / members;
    mean_level += level / members;
  }
  double density = 0;
  double density_slope = 0;
  for (const auto [odds, centre, deviation] :
       {usual_, weak_, Level{odds_of_stranger_, usual_.centre - 1, 1.5}}) {
    const double z = (math::log(spread) - centre) / deviation;
    const double part = odds * math::exp(-z * z / 2) / deviation;
    density += part;
    density_slope -= part * z / deviation;
  }
  cost -= math::log(density);
  const double by_level = -density_slope / density;
  for (std::size_t i = 0; i < point.size(); ++i) {
    gradient[i] += i < spreads_.size() ? by_level * math::exp(point[i]) / members / spread +
                                             slope_of_normal(point[i] - mean_level, 1)
                                       : slope_of_normal(point[i], offset_deviation_);
  }
  return cost;
}

Blend leaning_on_second(const Evidence& evidence, double share) {
  std::array<std::vector<double>, 2> means;
  std::array variances{0.0, kLeastSpread * kLeastSpread};
  for (std::size_t m = 0; m < means.size(); ++m) {
    for (std::size_t k = 0; k < evidence.members[m].outputs(); ++k) {
      const Moments moments = moments_of(evidence.members[m][k], evidence.weights);
      means[m].push_back(moments.mean);
      variances[m] += moments.variance;
    }
  }
  const double scale = std::sqrt(variances[0] / variances[1]);
  Blend leaning{{1 - share, share * scale}, {}};
  for (std::size_t k = 0; k < means[0].size(); ++k)
    leaning.offsets.push_back(share * (means[0][k] - scale * means[1][k]));
  return leaning;
}

void BlendPrior::relax() {
  if (is_calibrated_) return;
  usual_.deviation = 0.6;
  usual_.centre -= 0.6;
}

}  // namespace sturdyboost

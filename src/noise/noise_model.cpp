#include "noise/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "noise/noise_patterns.hpp"
#include "support/math.hpp"
#include "support/solvers.hpp"

namespace sturdyboost {
namespace {

/// Stands for no noise. A trace is left so that rows can still be ranked by suspicion.
constexpr double kTraceStrength = 0.002;

// Standard deviations of signal: with less than the first the rate is not estimated, and with less
// than the second the scores may still be chance.
constexpr double kFaintSignal = 0.5;
constexpr double kClearSignal = 3;

/// One noise matrix, standing for a short range of strengths of its pattern.
struct Hypothesis {
  const FlipPattern* pattern;
  double strength;
  double width;
  double log_likelihood = 0;
  double rate = 0;
  double rate_deviation = 0;
  /// Its logarithm, until all are normalised.
  double probability = 0;

  Hypothesis(const FlipPattern& of, double at, double range, BlendFit& fit)
      : pattern(&of), strength(at), width(range) {
    const Matrix noise = of.at(at);
    log_likelihood = fit.refit(noise);
    const Tally tally = fit.tally(noise);
    rate = tally.rate;
    rate_deviation = tally.rate_deviation;
  }
};

/// Tries rising strengths until they are hopeless, and then more where the likelihood is high.
std::vector<Hypothesis> scan(const FlipPattern& pattern, BlendFit fit) {
  constexpr double kHopeless = 12;
  constexpr int kSteps = 12;
  constexpr int kMostCuts = 6;
  std::vector<Hypothesis> line;
  std::vector<BlendFit> fits;
  double best = -std::numeric_limits<double>::infinity();
  for (int step = 0;
       step < kSteps && (line.empty() || best - line.back().log_likelihood < kHopeless); ++step) {
    line.emplace_back(pattern, (step + 0.5) / kSteps, 1.0 / kSteps, fit);
    fits.push_back(fit);
    best = std::max(best, line.back().log_likelihood);
  }
  const auto mass = [best](const Hypothesis& one) {
    return one.width * math::exp(one.log_likelihood - best);
  };
  for (int cuts = 0; cuts < kMostCuts; ++cuts) {
    double total = 0;
    for (const Hypothesis& one : line) total += mass(one);
    const std::size_t heaviest = std::ranges::max_element(line, {}, mass) - line.begin();
    if (3 * mass(line[heaviest]) < total || line[heaviest].width < 0.005) break;
    const double width = line[heaviest].width /= 3;
    for (const double side : {-width, width}) {
      fits.push_back(fits[heaviest]);
      line.emplace_back(pattern, line[heaviest].strength + side, width, fits.back());
    }
  }
  // The prior falls from weak noise to none at full strength.
  for (Hypothesis& one : line) one.probability = math::log(one.width * 2 * (1 - one.strength));
  return line;
}

/// The strength at which the matrix flips that share of labels, as far as the pattern can.
Hypothesis with_rate(double rate, const FlipPattern& pattern, BlendFit fit) {
  double strength = kTraceStrength;
  double full_rate = 0;
  // The true classes' shares depend a little on the strength.
  for (int pass = 0; pass < 5; ++pass) {
    fit.refit(pattern.at(strength));
    const Matrix counts = fit.tally(pattern.at(strength)).counts;
    const Matrix strongest = pattern.at(1);
    double flipped = 0;
    double total = 1e-300;
    for (std::size_t k = 0; k < counts.rows(); ++k) {
      const double rows = std::accumulate(counts.row(k).begin(), counts.row(k).end(), 0.0);
      flipped += rows * (1 - strongest(k, k));
      total += rows;
    }
    full_rate = flipped / total;
    strength = rate / std::max(full_rate, rate);
  }
  Hypothesis found(pattern, strength, 0, fit);
  found.probability = -1e6 * std::max(rate - full_rate, 0.0);
  return found;
}

std::vector<Hypothesis> weigh(std::span<const FlipPattern> patterns, std::optional<double> rate,
                              BlendFit& fit, const Context& context) {
  const Hypothesis clean(patterns.front(), kTraceStrength, 3 * kTraceStrength, fit);
  std::vector<std::vector<Hypothesis>> lines(patterns.size());
  context.parallel_for(patterns.size(), [&](std::size_t i) {
    context.checkpoint();
    lines[i] = rate ? std::vector{with_rate(*rate, patterns[i], fit)} : scan(patterns[i], fit);
  });
  std::vector<Hypothesis> all;
  // With the first pattern's share of one half, this makes clean labels one chance in three.
  if (!rate) all.push_back(clean);
  for (const auto& line : lines) all.insert(all.end(), line.begin(), line.end());
  for (Hypothesis& one : all) {
    one.probability += one.pattern->log_prior + one.log_likelihood;
  }
  const double top = std::ranges::max_element(all, {}, &Hypothesis::probability)->probability;
  double total = 0;
  for (Hypothesis& one : all) total += one.probability = math::exp(one.probability - top);
  for (Hypothesis& one : all) one.probability /= total;
  std::erase_if(all, [](const Hypothesis& one) { return one.probability < 1e-9; });
  return all;
}

double rate_quantile(std::span<const Hypothesis> all, double level) {
  const auto excess = [&](double rate) {
    double below = 0;
    for (const Hypothesis& one : all) {
      const double range = one.width / one.strength / 3;
      const double relative_variance = range * range + one.pattern->doubt * one.pattern->doubt;
      const double deviation = std::sqrt(one.rate_deviation * one.rate_deviation +
                                         one.rate * one.rate * relative_variance) +
                               1e-9;
      below +=
          one.probability * math::erfc((one.rate - rate) / (deviation * std::numbers::sqrt2)) / 2;
    }
    return below - level;
  };
  const Point none{0, excess(0)};
  const Point every{1, excess(1)};
  if (none.value >= 0 || every.value <= 0) return none.value >= 0 ? 0 : 1;
  return find_root(excess, none, every, 1e-7);
}

/// The posterior mean, weakened to the median rate: a slim chance of heavy noise should not make
/// clean labels look a little dirty.
Matrix central_matrix(std::span<const Hypothesis> all) {
  FlipPattern mean{Matrix(all.front().pattern->flips.rows(), all.front().pattern->flips.rows())};
  double mean_rate = 1e-300;
  for (const Hypothesis& one : all) {
    std::ranges::transform(
        mean.flips.values(), one.pattern->flips.values(), mean.flips.values().begin(),
        [&](double sum, double flips) { return sum + one.probability * one.strength * flips; });
    mean_rate += one.probability * one.rate;
  }
  return mean.at(std::clamp(rate_quantile(all, 0.5) / mean_rate, 0.01, 1.0));
}

}  // namespace

Mistake most_common_mistake(const Matrix& noise) {
  Mistake worst;
  double total = 0;
  for (std::size_t k = 0; k < noise.rows(); ++k) {
    for (std::size_t label = 0; label < noise.rows(); ++label) {
      if (label == k) continue;
      total += noise(k, label);
      if (noise(k, label) > worst.chance) worst = {k, label, noise(k, label)};
    }
  }
  worst.mean_of_others =
      (total - worst.chance) / static_cast<double>(noise.rows() * (noise.rows() - 1) - 1);
  return worst;
}

NoiseModel estimate_noise(const Evidence& evidence, const NoiseFacts& facts,
                          const Context& context) {
  BlendFit fit(evidence);
  NoiseModel model{facts.matrix, {}};
  const std::vector<FlipPattern> patterns = facts.matrix.empty() && facts.rate != 0.0
                                                ? flip_patterns(evidence, facts)
                                                : std::vector<FlipPattern>();
  const double signal = patterns.empty() || facts.rate ? kClearSignal : evidence.signal();
  if (signal < kFaintSignal) {
    model.matrix = patterns.front().at(kTraceStrength);
  } else if (!patterns.empty()) {
    const std::vector<Hypothesis> all = weigh(patterns, facts.rate, fit, context);
    model.matrix = central_matrix(all);
    model.interval = {rate_quantile(all, 0.025), rate_quantile(all, 0.975)};
  } else if (model.matrix.empty()) {
    model.matrix = FlipPattern{Matrix(evidence.classes, evidence.classes)}.at(0);
  }
  model.blend = fit.settle(model.matrix);
  const Tally tally = fit.tally(model.matrix);
  model.rate = tally.rate;
  if (patterns.empty()) {
    model.interval = {std::max(tally.rate - 1.96 * tally.rate_deviation, 0.0),
                      std::min(tally.rate + 1.96 * tally.rate_deviation, 1.0)};
  }
  if (signal < kClearSignal) model.interval = {0, 1 - 1 / static_cast<double>(evidence.classes)};
  const bool may_well_be_clean = model.interval[0] < kTraceStrength / 2 && model.interval[1] < 0.05;
  if (!patterns.empty() && !facts.rate && (signal < kClearSignal || may_well_be_clean)) {
    model.caution = std::max(1.0, most_common_mistake(model.matrix).chance / (kTraceStrength / 2));
  }
  return model;
}

}  // namespace sturdyboost

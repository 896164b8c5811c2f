#include "noise/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "model/link.hpp"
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
constexpr double kFewestRowsToProve = 25;
/// While overlap would explain the labels too, no more than this rate is assumed.
constexpr double kUnprovenRate = 0.01;

/// One noise matrix, standing for a short range of strengths of its pattern.
struct NoiseCandidate {
  const FlipPattern* pattern;
  double strength;
  double width;
  double log_likelihood = 0;
  double rate = 0;
  double rate_deviation = 0;
  /// Its logarithm, until all are normalised.
  double probability = 0;

  NoiseCandidate(const FlipPattern& of, double at, double range, BlendFit& fit)
      : pattern(&of), strength(at), width(range) {
    const Matrix noise = of.at(at);
    log_likelihood = fit.refit(noise);
    const Tally tally = fit.tally(noise);
    rate = tally.rate;
    rate_deviation = tally.rate_deviation;
  }
};

/// Tries rising strengths until they are hopeless, and then more where the likelihood is high.
std::vector<NoiseCandidate> scan(const FlipPattern& pattern, BlendFit fit) {
  constexpr double kHopeless = 12;
  constexpr int kSteps = 12;
  constexpr int kMostCuts = 6;
  std::vector<NoiseCandidate> line;
  std::vector<BlendFit> fits;
  double best = -std::numeric_limits<double>::infinity();
  for (int step = 0;
       step < kSteps && (line.empty() || best - line.back().log_likelihood < kHopeless); ++step) {
    line.emplace_back(pattern, (step + 0.5) / kSteps, 1.0 / kSteps, fit);
    fits.push_back(fit);
    best = std::max(best, line.back().log_likelihood);
  }
  const auto mass = [best](const NoiseCandidate& one) {
    return one.width * math::exp(one.log_likelihood - best);
  };
  for (int cuts = 0; cuts < kMostCuts; ++cuts) {
    double total = 0;
    for (const NoiseCandidate& one : line) total += mass(one);
    const std::size_t heaviest = std::ranges::max_element(line, {}, mass) - line.begin();
    if (3 * mass(line[heaviest]) < total || line[heaviest].width < 0.005) break;
    const double width = line[heaviest].width /= 3;
    for (const double side : {-width, width}) {
      fits.push_back(fits[heaviest]);
      line.emplace_back(pattern, line[heaviest].strength + side, width, fits.back());
    }
  }
  // The prior is flat, but falls to nothing where the classes could swap names.
  for (NoiseCandidate& one : line)
    one.probability = math::log(one.width * 0.8 * std::min(1.0, 5 * (1 - one.strength)));
  return line;
}

/// The strength at which the matrix flips that share of labels, as far as the pattern can.
NoiseCandidate with_rate(double rate, const FlipPattern& pattern, BlendFit fit) {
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
  NoiseCandidate found(pattern, strength, 0, fit);
  found.probability = -1e6 * std::max(rate - full_rate, 0.0);
  return found;
}

std::vector<NoiseCandidate> weigh(std::span<const FlipPattern> patterns, std::optional<double> rate,
                                  BlendFit& fit, const Context& context) {
  const NoiseCandidate clean(patterns.front(), kTraceStrength, 3 * kTraceStrength, fit);
  std::vector<std::vector<NoiseCandidate>> lines(patterns.size());
  context.parallel_for(patterns.size(), [&](std::size_t i) {
    context.checkpoint();
    lines[i] = rate ? std::vector{with_rate(*rate, patterns[i], fit)} : scan(patterns[i], fit);
  });
  std::vector<NoiseCandidate> all;
  // With the first pattern's share of one half, this makes clean labels two chances in five.
  if (!rate) all.push_back(clean);
  for (const auto& line : lines) all.insert(all.end(), line.begin(), line.end());
  for (NoiseCandidate& one : all) {
    one.probability += one.pattern->log_prior + one.log_likelihood;
  }
  const double top = std::ranges::max_element(all, {}, &NoiseCandidate::probability)->probability;
  double total = 0;
  for (NoiseCandidate& one : all) total += one.probability = math::exp(one.probability - top);
  for (NoiseCandidate& one : all) one.probability /= total;
  std::erase_if(all, [](const NoiseCandidate& one) { return one.probability < 1e-9; });
  return all;
}

/// The posterior probability that the rate is below `rate`.
double chance_below(std::span<const NoiseCandidate> all, double rate) {
  double below = 0;
  for (const NoiseCandidate& one : all) {
    const double range = one.width / one.strength / 3;
    const double relative_variance = range * range + one.pattern->doubt * one.pattern->doubt;
    const double deviation = std::sqrt(one.rate_deviation * one.rate_deviation +
                                       one.rate * one.rate * relative_variance) +
                             1e-9;
    below +=
        one.probability * math::erfc((one.rate - rate) / (deviation * std::numbers::sqrt2)) / 2;
  }
  return below;
}

double rate_quantile(std::span<const NoiseCandidate> all, double level) {
  const auto excess = [&](double rate) { return chance_below(all, rate) - level; };
  const Point none{0, excess(0)};
  const Point every{1, excess(1)};
  if (none.value >= 0 || every.value <= 0) return none.value >= 0 ? 0 : 1;
  return find_root(excess, none, every, 1e-7);
}

double chance_of_no_noise(std::span<const NoiseCandidate> all) {
  return all.front().strength == kTraceStrength ? all.front().probability : 0;
}

/// The posterior mean, weakened to `rate`: a slim chance of heavy noise should not make clean
/// labels look a little dirty.
Matrix mean_matrix(std::span<const NoiseCandidate> all, double rate) {
  FlipPattern mean{Matrix(all.front().pattern->flips.rows(), all.front().pattern->flips.rows())};
  double mean_rate = 1e-300;
  for (const NoiseCandidate& one : all) {
    std::ranges::transform(
        mean.flips.values(), one.pattern->flips.values(), mean.flips.values().begin(),
        [&](double sum, double flips) { return sum + one.probability * one.strength * flips; });
    mean_rate += one.probability * one.rate;
  }
  return mean.at(std::clamp(rate / mean_rate, 0.01, 1.0));
}

NoiseModel settled(Matrix matrix, BlendFit& fit) {
  NoiseModel model{std::move(matrix), {}};
  model.blend = fit.settle(model.matrix);
  const Tally tally = fit.tally(model.matrix);
  model.rate = tally.rate;
  model.interval = {std::max(tally.rate - 1.96 * tally.rate_deviation, 0.0),
                    std::min(tally.rate + 1.96 * tally.rate_deviation, 1.0)};
  return model;
}

NoiseModel without_noise(const Evidence& evidence) {
  BlendFit fit(evidence);
  return settled(FlipPattern{Matrix(evidence.classes, evidence.classes)}.at(0), fit);
}

/// An upper bound on the rate: the share of wrong labels if each class's surest rows are certain.
/// Given many rows, trees learn a floor of flips as if it were overlap, and hide it from the
/// likelihood. Linear scores can hide one in any number of rows. Otherwise this is 0.
double rate_at_floor(const Evidence& evidence, const NoiseModel& model) {
  constexpr std::size_t kFewestRows = 10'000;
  constexpr std::size_t kLargestFloor = 500;
  if (evidence.rows() < kFewestRows && !evidence.is_linear) return 0;
  const Matrix chances = to_probabilities(model.blend.of(evidence.members), 1, Context({1}));
  std::vector<std::size_t> rows(evidence.rows());
  std::iota(rows.begin(), rows.end(), 0);
  double rate = 0;
  double variance = 0;
  for (std::size_t k = 0; k < evidence.classes; ++k) {
    double share = 0;
    for (const std::size_t row : rows) share += chances(row, k) / static_cast<double>(rows.size());
    const std::size_t surest = std::clamp<std::size_t>(share * rows.size() / 4, 1, kLargestFloor);
    std::ranges::partial_sort(rows, rows.begin() + surest, std::greater(),
                              [&](std::size_t row) { return std::pair(chances(row, k), row); });
    double weight = 0;
    double flipped = 0;
    for (const std::size_t row : std::span(rows).first(surest)) {
      weight += evidence.weights[row];
      flipped += std::cmp_equal(evidence.labels[row], k) ? 0 : evidence.weights[row];
    }
    flipped /= weight;
    // The rows that kept their label are known, so more flips mean a larger class.
    share *= std::max(1.0, model.matrix(k, k) / std::max(1 - flipped, 0.5));
    rate += share * flipped;
    variance += share * share * flipped * (1 - flipped) / static_cast<double>(surest);
  }
  return std::min(rate + (evidence.is_linear ? 1.65 : 1) * std::sqrt(variance), 1.0);
}

/// With at least this chance of no noise at all, none is asserted.
double plausible_chance(const Evidence& evidence, double signal) {
  constexpr double kUsual = 0.2;
  constexpr double kWeakCorrelation = 0.35;
  if (signal - 2 > kWeakCorrelation * std::sqrt(evidence.independent_rows)) return kUsual;
  // Under weak scores the noise would be heavy, so assuming it wrongly does most harm. The proof
  // rests on the scores' shape, which few rows show badly.
  constexpr double kRowsToShowShape = 3000;
  constexpr double kSignalToShowShape = 5;
  if (signal < kSignalToShowShape) return 0;
  const double share = std::min(evidence.independent_rows / kRowsToShowShape, 1.0);
  return kUsual * share * share;
}

/// From the labels alone.
NoiseModel inferred_noise(const Evidence& evidence, std::span<const FlipPattern> patterns,
                          const Context& context) {
  BlendFit fit(evidence);
  const double signal = evidence.signal();
  const std::array widest{0.0, 1 - 1 / static_cast<double>(evidence.classes)};
  if (signal < kFaintSignal) {
    NoiseModel model = settled(patterns.front().at(kTraceStrength), fit);
    model.interval = widest;
    model.has_signal = false;
    return model;
  }
  const std::vector<NoiseCandidate> all = weigh(patterns, std::nullopt, fit, context);
  const double median = rate_quantile(all, 0.5);
  const bool may_be_overlap = signal < kClearSignal ||
                              evidence.independent_rows < kFewestRowsToProve ||
                              chance_of_no_noise(all) >= plausible_chance(evidence, signal);
  NoiseModel model =
      settled(mean_matrix(all, may_be_overlap ? std::min(median, kUnprovenRate) : median), fit);
  if (may_be_overlap) model.unproven_rate = median;
  model.has_signal = signal >= kClearSignal;
  // The scores' own errors pass for overlap, never for noise, so the upper end reaches further.
  model.interval = {rate_quantile(all, 0.025),
                    std::max(rate_quantile(all, 0.993), rate_at_floor(evidence, model))};
  // However sure the scores are, a couple of flips could hide among the rows.
  model.interval[1] = std::min(model.interval[1] + 2 / evidence.independent_rows, 1.0);
  if (!model.has_signal) model.interval = widest;
  if (may_be_overlap || model.interval[0] < kTraceStrength) model.interval[0] = 0;
  model.odds_to_flag = std::max(
      1.0, model.interval[0] > 0 ? model.rate / model.interval[0]
                                 : most_common_mistake(model.matrix).chance / (kTraceStrength / 2));
  return model;
}

NoiseModel stated_noise(const Evidence& evidence, std::span<const FlipPattern> patterns,
                        const NoiseFacts& facts, const Context& context) {
  BlendFit fit(evidence);
  if (!facts.matrix.empty()) return settled(facts.matrix, fit);
  if (facts.rate == 0.0) return without_noise(evidence);
  const std::vector<NoiseCandidate> all = weigh(patterns, facts.rate, fit, context);
  NoiseModel model = settled(mean_matrix(all, rate_quantile(all, 0.5)), fit);
  model.interval = {rate_quantile(all, 0.025), rate_quantile(all, 0.975)};
  return model;
}

double stated_rate(const Evidence& evidence, const NoiseFacts& facts) {
  if (facts.rate) return *facts.rate;
  double flipped = 0;
  for (std::size_t row = 0; row < evidence.rows(); ++row) {
    const std::size_t label = evidence.labels[row];
    const bool is_verified = !evidence.verified.empty() && evidence.verified[row] != 0;
    flipped += is_verified ? 0 : evidence.weights[row] * (1 - facts.matrix(label, label));
  }
  return flipped / evidence.fair_weight;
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
  const std::vector<FlipPattern> patterns = flip_patterns(evidence, facts);
  if (patterns.empty()) return without_noise(evidence);
  if (!facts.states_noise()) return inferred_noise(evidence, patterns, context);
  NoiseModel stated = stated_noise(evidence, patterns, facts, context);
  if (facts.is_binding) return stated;

  NoiseModel inferred = inferred_noise(evidence, patterns, context);
  stated.has_signal = inferred.has_signal;
  const double rate = stated_rate(evidence, facts);
  // A user's figure is a round guess, so it must be far off.
  const bool is_too_high = rate > 1.25 * inferred.interval[1] + 0.05;
  if (!is_too_high && rate > 0.8 * inferred.interval[0] - 0.01) return stated;
  const Dispute dispute{rate, inferred.interval, !is_too_high || !facts.matrix.empty()};
  // Labels change only as far as both the statement and the data allow.
  if (is_too_high)
    stated.odds_to_flag =
        inferred.odds_to_flag * rate / std::max(inferred.rate, kTraceStrength / 2);
  NoiseModel& chosen = dispute.is_obeyed ? stated : inferred;
  chosen.dispute = dispute;
  return std::move(chosen);
}

}  // namespace sturdyboost

#include "audit/source_trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "model/link.hpp"
#include "noise/blend_fit.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// In nats: what a matrix of its own must gain beyond its free entries, since many were tried.
constexpr double kConvincing = 10;
/// In nats a row: how much better a model that learnt from the rows may explain them.
constexpr double kUnexplained = 0.03;
constexpr double kLeastExcessRate = 0.1;

Evidence evidence_within(const Trial& trial, Stretch stretch, const Scores& scores) {
  std::vector<double> weights(trial.values.size());
  for (std::size_t row = 0; row < weights.size(); ++row)
    weights[row] = stretch.contains(trial.values[row]) ? trial.rows.weights[row] : 0;
  Evidence evidence(trial.rows.weighted(weights), {&scores, 1}, trial.context);
  evidence.is_calibrated = evidence.is_shifted = true;
  return evidence;
}

/// By expectation-maximisation, with the scores as they are.
Matrix own_matrix(const Evidence& evidence) {
  constexpr int kPasses = 25;
  const auto classes = static_cast<double>(evidence.classes);
  const BlendFit fit(evidence);
  Matrix matrix(evidence.classes, evidence.classes, 1 / classes);
  for (int pass = 0; pass < kPasses; ++pass) {
    matrix = fit.tally(matrix).counts;
    for (std::size_t k = 0; k < evidence.classes; ++k) {
      const std::span<double> counts = matrix.row(k);
      counts[k] += 1;
      const double total = std::accumulate(counts.begin(), counts.end(), 0.5);
      for (double& count : counts) count = (count + 0.5 / classes) / total;
    }
  }
  return matrix;
}

/// The stretch in which `own` explains the labels best against the usual noise (Kadane's search).
Stretch likeliest_stretch(const Trial& trial, const Matrix& own) {
  const Matrix chances = to_probabilities(trial.blind.held_out, 1, trial.context);
  std::map<double, double> gains;
  for (std::size_t row = 0; row < chances.rows(); ++row) {
    if (std::isnan(trial.values[row]) || trial.rows.weights[row] == 0) continue;
    double under_own = 0;
    double under_usual = 0;
    for (std::size_t k = 0; k < chances.columns(); ++k) {
      under_own += chances(row, k) * own(k, trial.rows.labels[row]);
      under_usual += chances(row, k) * trial.blind.noise.matrix(k, trial.rows.labels[row]);
    }
    gains[trial.values[row]] += math::log(under_own / (under_usual + 1e-9));
  }
  Stretch best{};
  double most = -HUGE_VAL;
  double first = 0;
  double run = 0;
  for (const auto [value, gain] : gains) {
    if (run <= 0) std::tie(first, run) = std::pair(value, 0.0);
    run += gain;
    if (run > most) std::tie(best, most) = std::pair(Stretch{first, value}, run);
  }
  return best;
}

}  // namespace

std::optional<Source> Trial::hear(Stretch accused, bool may_move) const {
  if (!blind.noise.has_signal) return std::nullopt;
  if (may_move)
    accused = likeliest_stretch(*this, own_matrix(evidence_within(*this, accused, blind.held_out)));
  const Evidence evidence = evidence_within(*this, accused, blind.held_out);
  const Matrix own = own_matrix(evidence);
  const Tally tally = BlendFit(evidence).tally(own);
  const double as_source = BlendFit(evidence).refit(own);
  const double as_shift = BlendFit(evidence).refit(blind.noise.matrix);
  const Evidence informed_evidence = evidence_within(*this, accused, informed);
  const double as_learnt = BlendFit(informed_evidence).refit(informed_noise);

  const double independent_rows = evidence.worth * static_cast<double>(evidence.rows());
  const auto free_entries = static_cast<double>(evidence.classes * (evidence.classes - 1));
  if (as_source - as_shift < kConvincing + free_entries ||
      as_learnt - as_source > kUnexplained * independent_rows ||
      tally.rate < 1.5 * blind.noise.rate + kLeastExcessRate)
    return std::nullopt;
  // The matrix was fitted to these same rows, so it is no surer than they are.
  const double deviation =
      std::sqrt(tally.rate_deviation * tally.rate_deviation +
                tally.rate * (1 - tally.rate) / independent_rows + 0.03 * 0.03);
  return Source{nullptr, accused, own, tally.rate, deviation};
}

}  // namespace sturdyboost

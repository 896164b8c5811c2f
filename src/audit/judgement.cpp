#include "audit/judgement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/link.hpp"
#include "select/losses.hpp"

namespace sturdyboost {
namespace {

/// The share of rows that are taken to have slipped, unless a rare class would then slip too often.
constexpr double kShareOfSlips = 0.003;
constexpr double kLikeliestSlip = 0.1;

void resize(Audit& audit, std::size_t rows) {
  audit.p_wrong.assign(rows, 0);
  audit.suggested.assign(rows, 0);
  audit.flagged.assign(rows, 0);
}

/// Returns the chance that the label was flipped at random.
double judge_row(Audit& audit, std::size_t row, std::int32_t label, bool is_verified,
                 const RowJudge& judge, std::span<const double> plainer) {
  const RowJudge::Ruling ruling =
      is_verified ? RowJudge::Ruling{0, 0, label}
                  : judge.rule(label, audit.held_out_probabilities.row(row), plainer);
  audit.p_wrong[row] = ruling.wrong;
  audit.suggested[row] = ruling.suggested;
  audit.flagged[row] = ruling.suggested != label ? 1 : 0;
  return ruling.flipped;
}

/// The noise, but for any flip to a trusted label.
Matrix sparing(std::span<const std::uint8_t> trusted, Matrix noise) {
  for (std::size_t k = 0; k < noise.rows(); ++k) {
    for (std::size_t label = 0; label < trusted.size(); ++label) {
      if (label != k && trusted[label] != 0) noise(k, k) += std::exchange(noise(k, label), 0);
    }
  }
  return noise;
}

Matrix first_rows(Matrix matrix, std::size_t rows) {
  if (matrix.rows() == rows) return matrix;
  Matrix first(rows, matrix.columns());
  std::ranges::copy(matrix.values().first(first.values().size()), first.values().begin());
  return first;
}

/// The noise model's interval, moved to the rate of all rows and widened by what it did not weigh:
/// the sources, and the full weight of heavy rows.
std::array<double, 2> interval_about(double rate, std::span<const double> flipped,
                                     const Examination& examination) {
  const double heavy_share =
      2 / static_cast<double>(RowPlaces(examination.context, flipped.size()).total());
  const std::span<const double> weights = examination.problem.weights.first(flipped.size());
  const double unit = 1 / total_weight(examination.context, weights);
  double variance =
      weighted_sum(examination.context, weights, unit, 1, [&](RowRange block, double* out) {
        for (std::size_t row = block.begin; row < block.end; ++row) {
          const double share = weights[row] * unit;
          *out++ = share > heavy_share ? share * flipped[row] * (1 - flipped[row]) : 0;
        }
      });
  double others = 1;
  for (const Source& source : examination.sources) {
    others -= source.share;
    variance += source.share * source.share * source.rate_deviation * source.rate_deviation;
  }
  const NoiseModel& noise = examination.noise;
  const auto reach = [&](double gap) {
    gap = others * std::max(gap, 0.0);
    return std::sqrt(gap * gap + 1.96 * 1.96 * variance);
  };
  const bool may_be_none = noise.interval[0] == 0 && examination.sources.empty();
  return {may_be_none ? 0 : std::max(rate - reach(noise.rate - noise.interval[0]), 0.0),
          noise.has_signal || examination.facts.states_noise()
              ? std::min(rate + reach(noise.interval[1] - noise.rate), 1.0)
              : noise.interval[1]};
}

}  // namespace

RowJudge::RowJudge(const Problem& problem, Matrix noise, double odds_to_flag,
                   const Context& context)
    : noise_(std::move(noise)),
      odds_to_flag_(odds_to_flag),
      slips_(class_weights(problem.labels, problem.classes.size(), problem.weights, context)) {
  // A labeller in doubt falls back on the usual answer, so the square of a label's share.
  const double total = std::accumulate(slips_.begin(), slips_.end(), 0.0);
  double slipped = kShareOfSlips / kLikeliestSlip;
  for (double& slip : slips_) {
    const double share = slip / total;
    slip = share * share;
    slipped += slip * (1 - share);
  }
  for (std::size_t label = 0; label < slips_.size(); ++label) {
    bool is_trusted = true;
    for (std::size_t k = 0; k < slips_.size(); ++k)
      is_trusted &= k == label || noise_(k, label) == 0;
    slips_[label] *= is_trusted ? 0 : kShareOfSlips / slipped;
  }
}

RowJudge::Ruling RowJudge::rule(std::int32_t label, std::span<const double> best,
                                std::span<const double> plainer) const {
  const std::size_t own = label;
  double flipped = 0;
  double wrong = 0;
  double strongest = 0;
  std::size_t rival = own;
  for (std::size_t k = 0; k < best.size(); ++k) {
    if (k == own) continue;
    const double flip = best[k] * noise_(k, own);
    flipped += flip;
    wrong += plainer[k] * (noise_(k, own) + slips_[own]);
    if (flip > strongest) std::tie(strongest, rival) = std::pair(flip, k);
  }
  const double kept = noise_(own, own);
  const bool both_agree = strongest > odds_to_flag_ * best[own] * kept &&
                          plainer[rival] * noise_(rival, own) > plainer[own] * kept;
  return {flipped / (flipped + best[own] * kept + 1e-307),
          wrong / (wrong + plainer[own] * kept + 1e-307),
          both_agree ? static_cast<std::int32_t>(rival) : label};
}

Audit judge_labels(const Examination& examination) {
  const Problem& problem = examination.problem;
  const Context& context = examination.context;
  const NoiseModel& noise = examination.noise;
  const std::size_t rows = problem.data != nullptr ? problem.table().rows() : problem.rows();
  Audit audit;
  audit.classes.assign(problem.classes.begin(), problem.classes.end());
  audit.noise_matrix = noise.matrix;
  audit.notes = examination.facts.notes;
  audit.held_out_probabilities =
      first_rows(to_probabilities(examination.opinions.best, 1, context), rows);
  resize(audit, rows);

  std::vector judges{RowJudge(problem, noise.matrix, noise.odds_to_flag, context)};
  std::vector<std::uint16_t> judge_of_row(rows);
  for (const Source& source : examination.sources) {
    for (const std::size_t row : source.rows)
      judge_of_row[row] = static_cast<std::uint16_t>(judges.size());
    judges.emplace_back(problem, sparing(examination.facts.trusted, source.matrix),
                        source.odds_to_flag(), context);
  }
  const Matrix plainer = to_probabilities(examination.opinions.plainer, 1, context);
  const std::span<const double> weights = problem.weights.first(rows);
  std::vector<double> flipped(rows);
  const auto judge_block = [&](RowRange block, double* out) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      const bool is_verified = !problem.verified.empty() && problem.verified[row] != 0;
      *out++ = flipped[row] = judge_row(audit, row, problem.labels[row], is_verified,
                                        judges[judge_of_row[row]], plainer.row(row));
    }
  };
  const double rate = weighted_sum(context, weights, 1 / total_weight(context, weights),
                                   10.0 * static_cast<double>(audit.classes.size()), judge_block);
  const auto [low, high] = interval_about(rate, flipped, examination);
  const bool is_overruled =
      !examination.sources.empty() || (noise.dispute && !noise.dispute->is_obeyed);
  const double estimate = examination.sources.empty() ? noise.unproven_rate.value_or(rate) : rate;
  audit.noise_rate = is_overruled ? estimate : examination.facts.rate.value_or(estimate);
  audit.noise_rate_interval = {std::min(low, audit.noise_rate), std::max(high, audit.noise_rate)};
  return audit;
}

void judge_left_out_rows(Audit& audit, const RowJudge& judge, const Model& model,
                         const Dataset& data, std::span<const std::size_t> kept,
                         const Runtime& runtime) {
  const Audit of_kept = audit;
  resize(audit, data.rows());
  Matrix& chances = audit.held_out_probabilities = Matrix(data.rows(), audit.classes.size());
  std::vector<std::size_t> left_out;
  for (std::size_t row = 0, next = 0; row < data.rows(); ++row) {
    if (next == kept.size() || kept[next] != row) {
      left_out.push_back(row);
      continue;
    }
    std::ranges::copy(of_kept.held_out_probabilities.row(next), chances.row(row).begin());
    audit.p_wrong[row] = of_kept.p_wrong[next];
    audit.suggested[row] = of_kept.suggested[next];
    audit.flagged[row] = of_kept.flagged[next++];
  }
  const Matrix predicted = model.probabilities(data.features.take(left_out), runtime);
  const std::vector<std::int32_t> predictions = most_probable(predicted);
  for (std::size_t i = 0; i < left_out.size(); ++i) {
    const std::size_t row = left_out[i];
    std::ranges::copy(predicted.row(i), chances.row(row).begin());
    audit.suggested[row] = predictions[i];
    if (data.labels.codes[row] == kMissingCode) continue;
    const bool is_verified = !data.verified.empty() && data.verified[row] != 0;
    judge_row(audit, row, data.labels.codes[row], is_verified, judge, predicted.row(i));
  }
}

}  // namespace sturdyboost

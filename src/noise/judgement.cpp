#include "noise/judgement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/label_channel.hpp"
#include "model/link.hpp"
#include "noise/verdict.hpp"

namespace sturdyboost {
namespace {

/// Fills in one row from its posterior class, whose chances lie `stride` apart.
void judge_row(Audit& audit, std::size_t row, std::size_t label, const double* posterior,
               std::size_t stride, double caution) {
  std::size_t best = label;
  double others = 0;
  for (std::size_t k = 0; k < audit.classes.size(); ++k) {
    if (k == label) continue;
    others += posterior[k * stride];
    if (posterior[k * stride] > posterior[best * stride]) best = k;
  }
  if (posterior[best * stride] <= caution * posterior[label * stride]) best = label;
  audit.p_wrong[row] = std::min(others, 1.0);
  audit.suggested[row] = static_cast<std::int32_t>(best);
  audit.flagged[row] = best != label ? 1 : 0;
}

double overlap(const Problem& problem, const Scores& scores, const Context& context) {
  const std::size_t classes = problem.classes.size();
  const auto doubts = [&](RowRange block, double* out) {
    Buffer<double> chances(classes * kBlockRows);
    softmax_block(scores, block, 1, chances.data());
    std::fill_n(out, block.size(), 1.0);
    for (std::size_t k = 0; k < classes; ++k) {
      for (std::size_t i = 0; i < block.size(); ++i)
        out[i] = std::min(out[i], 1 - chances[k * kBlockRows + i]);
    }
  };
  return weighted_sum(context, problem.weights, 1 / total_weight(context, problem.weights),
                      3.0 * static_cast<double>(classes), doubts);
}

void resize(Audit& audit, std::size_t rows) {
  audit.p_wrong.assign(rows, 0);
  audit.suggested.assign(rows, 0);
  audit.flagged.assign(rows, 0);
}

}  // namespace

Audit judge_labels(const Problem& problem, const Scores& scores, const NoiseModel& noise,
                   const NoiseFacts& facts, const Context& context) {
  Audit audit;
  audit.classes.assign(problem.classes.begin(), problem.classes.end());
  audit.noise_matrix = noise.matrix;
  audit.notes = facts.notes;
  resize(audit, problem.rows());
  const LabelChannel channel(noise.matrix, problem.labels, problem.verified);
  const std::size_t classes = problem.classes.size();
  const auto judge_block = [&](RowRange block, double* out) {
    Buffer<double> chances(classes * kBlockRows);
    softmax_block(scores, block, 1, chances.data());
    channel.update(block, chances.data(), chances.data(), out);
    for (std::size_t i = 0; i < block.size(); ++i) {
      judge_row(audit, block.begin + i, problem.labels[block.begin + i], &chances[i], kBlockRows,
                noise.caution);
      out[i] = audit.p_wrong[block.begin + i];
    }
  };
  audit.noise_rate =
      weighted_sum(context, problem.weights, 1 / total_weight(context, problem.weights),
                   5.0 * static_cast<double>(classes), judge_block);
  audit.noise_rate = facts.rate.value_or(audit.noise_rate);
  audit.noise_rate_interval = {std::min(noise.interval[0], audit.noise_rate),
                               std::max(noise.interval[1], audit.noise_rate)};
  audit.verdict = verdict(audit, facts, overlap(problem, scores, context));
  return audit;
}

void judge_left_out_rows(Audit& audit, double caution, const Model& model, const Dataset& data,
                         std::span<const std::size_t> kept, const Runtime& runtime) {
  const Audit of_kept = audit;
  resize(audit, data.rows());
  std::vector<std::size_t> left_out;
  for (std::size_t row = 0, next = 0; row < data.rows(); ++row) {
    if (next == kept.size() || kept[next] != row) {
      left_out.push_back(row);
      continue;
    }
    audit.p_wrong[row] = of_kept.p_wrong[next];
    audit.suggested[row] = of_kept.suggested[next];
    audit.flagged[row] = of_kept.flagged[next++];
  }
  const Matrix priors = model.probabilities(data.features.take(left_out), runtime);
  const std::vector<std::int32_t> predictions = most_probable(priors);
  const LabelChannel channel(audit.noise_matrix, data.labels.codes, data.verified);
  std::vector<double> chances(audit.classes.size() * kBlockRows);
  for (std::size_t i = 0; i < left_out.size(); ++i) {
    const std::size_t row = left_out[i];
    audit.suggested[row] = predictions[i];
    if (data.labels.codes[row] == kMissingCode) continue;
    for (std::size_t k = 0; k < priors.columns(); ++k) chances[k * kBlockRows] = priors(i, k);
    double label_chance = 0;
    channel.update({row, row + 1}, chances.data(), chances.data(), &label_chance);
    judge_row(audit, row, data.labels.codes[row], chances.data(), kBlockRows, caution);
  }
}

}  // namespace sturdyboost

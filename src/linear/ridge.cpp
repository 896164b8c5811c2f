#include "linear/ridge.hpp"

#include <algorithm>
#include <numeric>

#include "boost/log_loss.hpp"
#include "model/link.hpp"
#include "select/losses.hpp"
#include "support/math.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

/// Rows times lanes. The descent holds eight such arrays.
constexpr std::size_t kMostLaneValues = 48'000'000;

/// Judges held-out scores at their best scale, which a penalty leaves too small.
class ScaleFreeJudge {
 public:
  struct Verdict {
    /// For each output. A class that is hard to learn must not borrow the others' confidence.
    std::vector<double> scales;
    double loss = 0;
  };

  ScaleFreeJudge(const FoldedRows& rows, std::span<const double> prior, const Context& context)
      : rows_(rows),
        prior_(prior),
        context_(context),
        weights_(capped_weights(rows.weights, context)),
        scorer_(rows.labels, weights_, context) {}

  [[nodiscard]] Verdict judge(const Lanes& all) const {
    constexpr int kSharedSteps = 3;
    constexpr int kOwnSteps = 3;
    Scores own(rows_.size(), prior_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t k = 0; k < prior_.size(); ++k)
        own[k][row] = all[row][rows_.folds[row] * prior_.size() + k];
    }
    std::vector<double> scales(prior_.size(), 1);
    for (int step = 0; step < kSharedSteps; ++step) {
      const Bend bend = bends(own, scales).back();
      std::ranges::fill(scales, std::clamp(scales[0] + bend.pull / bend.curvature, scales[0] / 3,
                                           scales[0] * 30));
    }
    // Each class's scale is drawn towards the shared one, as if they differed by about a third.
    const double shared = scales[0];
    const double stiffness = 10 / (shared * shared);
    for (int step = 0; step < kOwnSteps && scales.size() > 1; ++step) {
      const std::vector<Bend> each = bends(own, scales);
      for (std::size_t k = 0; k < scales.size(); ++k) {
        const double pull = each[k].pull - stiffness * (scales[k] - shared);
        scales[k] =
            std::max(scales[k] + 0.7 * pull / (each[k].curvature + stiffness), scales[k] / 3);
      }
    }
    const double loss = scorer_.log_loss(scaled(own, scales));
    return {std::move(scales), loss};
  }

 private:
  struct Bend {
    double pull = 0;
    double curvature = 1e-12;
  };

  [[nodiscard]] Scores scaled(const Scores& own, std::span<const double> scales) const {
    Scores scores(rows_.size(), prior_);
    for (std::size_t k = 0; k < scales.size(); ++k) {
      for (std::size_t row = 0; row < own.rows(); ++row) scores[k][row] += scales[k] * own[k][row];
    }
    return scores;
  }

  /// The loss's derivatives in each output's scale, and then in all together.
  [[nodiscard]] std::vector<Bend> bends(const Scores& own, std::span<const double> scales) const {
    const Matrix chances = to_probabilities(scaled(own, scales), 1, context_);
    const std::size_t first_class = rows_.classes - own.outputs();
    std::vector<Bend> found(own.outputs() + 1);
    for (std::size_t row = 0; row < own.rows(); ++row) {
      double mean = 0;
      for (std::size_t k = 0; k < own.outputs(); ++k) {
        const double chance = chances(row, first_class + k);
        const double score = own[k][row];
        const double target = std::cmp_equal(rows_.labels[row], first_class + k) ? 1 : 0;
        found[k].pull += weights_[row] * (target - chance) * score;
        found[k].curvature += weights_[row] * chance * (1 - chance) * score * score;
        found.back().curvature += weights_[row] * chance * score * score;
        mean += chance * score;
      }
      found.back().curvature -= weights_[row] * mean * mean;
    }
    for (std::size_t k = 0; k < own.outputs(); ++k) found.back().pull += found[k].pull;
    return found;
  }

  const FoldedRows& rows_;
  std::span<const double> prior_;
  const Context& context_;
  std::vector<double> weights_;
  Scorer scorer_;
};

/// `scales` has one for each output.
void copy_scaled(const Lanes& from, std::span<const double> scales, Lanes& to) {
  std::vector<float> factors(from.stride());
  for (std::size_t lane = 0; lane < factors.size(); ++lane)
    factors[lane] = static_cast<float>(scales[lane % scales.size()]);
  for (std::size_t row = 0; row < from.rows(); ++row)
    std::ranges::transform(factors, std::span(from[row], from.stride()), to[row],
                           std::multiplies());
}

/// `matrix` is the design's rows, or a sample of them.
Ridge fit_all_rows(const Design& design, const SparseMatrix& matrix, const FoldedRows& rows,
                   const Context& context) {
  // The labels' own mistakes can be learnt too, and a stiffer model learns fewer of them.
  constexpr double kWorthSoftening = 0.01;
  constexpr double kSoftening = 3;
  constexpr int kMostSoftenings = 10;
  const std::vector<std::string> classes(rows.classes);
  const std::vector<double> prior = LogLoss::prior_scores(
      {.data = nullptr, .classes = classes, .labels = rows.labels, .weights = rows.weights},
      context);
  Gram gram(matrix, design.parts ? &*design.parts : nullptr, rows.lanes());
  RidgeDescent descent(gram, design.constant, rows, prior, context);
  const ScaleFreeJudge judge(rows, prior, context);

  const double mean_weight = total_weight(context, rows.weights) / static_cast<double>(rows.size());
  double penalty = 0.15 * std::sqrt(static_cast<double>(rows.size()));
  Lanes chosen(rows.size(), rows.lanes());
  double to_beat = HUGE_VAL;
  double last = HUGE_VAL;
  Meter meter(context, 5);
  for (int step = 0; step < kMostSoftenings; ++step, penalty /= kSoftening) {
    descent.descend(mean_weight * penalty);
    meter.step();
    const auto [scales, loss] = judge.judge(descent.scores());
    if (loss < to_beat) {
      to_beat = loss * (1 - kWorthSoftening);
      copy_scaled(descent.shares(), scales, chosen);
    }
    if (loss > last * (1 - kWorthSoftening / 2)) break;
    last = loss;
  }

  const Lanes& weights = gram.combine(chosen, context);
  Ridge ridge{rows.outputs(), Lanes(weights.rows(), rows.lanes()), descent.totals(chosen)};
  copy_scaled(weights, std::vector{1.0}, ridge.weights);
  ridge.offsets.resize(rows.lanes());
  for (std::size_t lane = 0; lane < rows.lanes(); ++lane)
    ridge.offsets[lane] =
        design.constant * design.constant * ridge.offsets[lane] + prior[lane % prior.size()];
  return ridge;
}

}  // namespace

Matrix Ridge::mean_weights() const {
  Matrix mean(weights.rows(), outputs);
  for (std::size_t term = 0; term < mean.rows(); ++term) {
    for (std::size_t fold = 0; fold < folds(); ++fold) {
      for (std::size_t k = 0; k < outputs; ++k) mean(term, k) += weights[term][fold * outputs + k];
    }
  }
  for (double& weight : mean.values()) weight /= static_cast<double>(folds());
  return mean;
}

std::vector<double> Ridge::mean_offsets() const {
  std::vector<double> mean(outputs);
  for (std::size_t lane = 0; lane < offsets.size(); ++lane)
    mean[lane % outputs] += offsets[lane] / static_cast<double>(folds());
  return mean;
}

Scores Ridge::held_out(const Design& design, const FoldedRows& rows, const Context& context) const {
  const Lanes all = design.times(weights, context);
  Scores scores(rows.size(), outputs);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t first = rows.folds[row] * outputs;
    for (std::size_t k = 0; k < outputs; ++k)
      scores[k][row] = all[row][first + k] + offsets[first + k];
  }
  return scores;
}

FoldedRows folded_rows(const Problem& problem, const Folds& folds) {
  FoldedRows rows{problem.classes.size(), folds.count(), {}, {}, {}};
  for (std::size_t row = 0; row < problem.table().rows(); ++row) {
    rows.labels.push_back(problem.labels[row]);
    rows.weights.push_back(problem.weights[row]);
    rows.folds.push_back(static_cast<std::uint8_t>(folds.of(row)));
  }
  return rows;
}

Ridge fit_ridge(const Design& design, const FoldedRows& rows, const Context& context) {
  const std::size_t affordable = kMostLaneValues / rows.lanes();
  if (rows.size() <= affordable) return fit_all_rows(design, design.rows, rows, context);
  const std::vector<std::size_t> sample = spread_rows(rows.size(), affordable);
  FoldedRows some{rows.classes, rows.fold_count, {}, {}, {}};
  for (const std::size_t row : sample) {
    some.labels.push_back(rows.labels[row]);
    some.weights.push_back(rows.weights[row]);
    some.folds.push_back(rows.folds[row]);
  }
  return fit_all_rows(design, design.rows.take(sample), some, context);
}

}  // namespace sturdyboost

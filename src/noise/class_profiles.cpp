#include "noise/class_profiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "boost/log_loss.hpp"
#include "boost/staircase.hpp"
#include "model/link.hpp"
#include "select/cross_validation.hpp"
#include "select/losses.hpp"
#include "support/math.hpp"
#include "support/solvers.hpp"

namespace sturdyboost {
namespace {

constexpr int kRefits = 2;
/// In a refit, the doubt of each label, and how widely the scores are taken to spread.
constexpr double kDoubtOfLabels = 0.3;
constexpr double kBelievedSpread = 2.5;
/// Each class starts with this many rows like the whole table's.
constexpr double kBorrowedRows = 10;
constexpr double kDegreesOfFreedom = 4;
/// In standard deviations. It keeps a wild value from setting a class's spread.
constexpr double kFarthest = 4;

/// For each feature, a row for each bin and a column for each class.
using BinTables = std::vector<Matrix>;

double total_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The weight of each class in each bin. `shares` is rows by classes, and sums to less than 1.
BinTables count_bins(const BinnedData& data, const Matrix& shares, double unit,
                     const Context& context) {
  const std::size_t classes = shares.columns();
  const std::size_t features = data.schema().features.size();
  std::vector<std::int64_t> fixed(shares.values().size());
  std::ranges::transform(shares.values(), fixed.begin(), to_fixed);
  std::vector<std::size_t> starts{0};
  for (std::size_t feature = 0; feature < features; ++feature)
    starts.push_back(starts.back() + data.bins(feature) * classes);
  std::vector<std::int64_t> sums(starts.back());
  context.parallel_for(features, [&](std::size_t feature) {
    if (data.schema().features[feature].ignored) return;
    std::array<Bin, kBlockRows> scratch;
    for_each_block({0, data.rows()}, [&](RowRange block) {
      const Bin* const bins = data.columns().read(feature, block, scratch.data());
      for (std::size_t i = 0; i < block.size(); ++i) {
        std::int64_t* const own = &sums[starts[feature] + bins[i] * classes];
        for (std::size_t k = 0; k < classes; ++k) own[k] += fixed[(block.begin + i) * classes + k];
      }
    });
  });
  context.sum_over_team(sums);
  BinTables counts;
  for (std::size_t feature = 0; feature < features; ++feature) {
    const auto values = counts.emplace_back(data.bins(feature), classes).values();
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = from_fixed(sums[starts[feature] + i]) / unit;
  }
  return counts;
}

Matrix log_shares(const Matrix& counts) {
  std::vector<double> of_class(counts.columns());
  for (std::size_t bin = 0; bin < counts.rows(); ++bin)
    std::ranges::transform(of_class, counts.row(bin), of_class.begin(), std::plus());
  const double all = total_of(of_class) + 1e-300;
  Matrix logs(counts.rows(), counts.columns());
  for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
    const double in_bin = total_of(counts.row(bin));
    for (std::size_t k = 0; k < counts.columns() && in_bin > 0; ++k) {
      const double borrowed = kBorrowedRows * in_bin / all + of_class[k] / all / 2;
      logs(bin, k) = math::log((counts(bin, k) + borrowed) / (of_class[k] + kBorrowedRows));
    }
  }
  return logs;
}

struct Scatter {
  double weight = 1e-300;
  double mean = 0;
  double squares = 0;
};

/// Of the bins' `values`, which leave out the bin for missing ones.
template <class Weight>
Scatter scatter_of(std::span<const double> values, const Weight& weight_of_bin) {
  Scatter scatter;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double weight = weight_of_bin(i + 1);
    const double gap = values[i] - scatter.mean;
    scatter.weight += weight;
    scatter.mean += gap * (weight / scatter.weight);
    scatter.squares += weight * gap * (values[i] - scatter.mean);
  }
  return scatter;
}

/// The middle of each bin, on a scale from -1 to 1 so that no square overflows.
std::vector<double> bin_middles(std::span<const double> cuts) {
  const double scale = std::max(std::abs(cuts.front()), std::abs(cuts.back()));
  std::vector<double> middles{1.5 * (cuts[0] / scale) - cuts[1] / scale / 2};
  for (std::size_t i = 1; i < cuts.size(); ++i)
    middles.push_back((cuts[i - 1] / scale + cuts[i] / scale) / 2);
  middles.push_back(2 * (cuts.back() / scale) - middles.back());
  return middles;
}

std::vector<double> middle_ranks(const Matrix& counts) {
  std::vector<double> ranks;
  double passed = 0;
  for (std::size_t bin = 1; bin < counts.rows(); ++bin) {
    ranks.push_back(passed + total_of(counts.row(bin)) / 2);
    passed += total_of(counts.row(bin));
  }
  return ranks;
}

Matrix log_densities(const Matrix& counts, std::vector<double> values) {
  const auto of_all = [&](std::size_t bin) { return total_of(counts.row(bin)); };
  Scatter all = scatter_of(values, of_all);
  const double deviation = std::sqrt(all.squares / all.weight);
  Matrix logs(counts.rows(), counts.columns());
  if (!(deviation > 0)) return logs;
  for (double& value : values) value = math::clamp((value - all.mean) / deviation, kFarthest);
  all = scatter_of(values, of_all);
  for (std::size_t k = 0; k < counts.columns(); ++k) {
    const Scatter own = scatter_of(values, [&](std::size_t bin) { return counts(bin, k); });
    const double variance =
        (own.squares + kBorrowedRows * all.squares / all.weight) / (own.weight + kBorrowedRows) +
        1e-12;
    const double log_deviation = math::log(variance) / 2;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double gap = values[i] - own.mean;
      logs(i + 1, k) = -log_deviation - (kDegreesOfFreedom + 1) / 2 *
                                            math::log(1 + gap * gap / variance / kDegreesOfFreedom);
    }
  }
  return logs;
}

/// Turns logarithms by class into scores by output, with mean 0 over the counted rows.
Matrix centred_scores(const Matrix& logs, const Matrix& counts) {
  const std::size_t classes = logs.columns();
  Matrix scores(logs.rows(), outputs_for(classes));
  std::vector<double> means(scores.columns());
  const double all = total_of(counts.values()) + 1e-300;
  for (std::size_t bin = 0; bin < logs.rows(); ++bin) {
    const double usual = total_of(logs.row(bin)) / static_cast<double>(classes);
    const double share = total_of(counts.row(bin)) / all;
    for (std::size_t k = 0; k < scores.columns(); ++k) {
      scores(bin, k) = classes == 2 ? logs(bin, 1) - logs(bin, 0) : logs(bin, k) - usual;
      means[k] += share * scores(bin, k);
    }
  }
  for (std::size_t bin = 0; bin < logs.rows(); ++bin)
    std::ranges::transform(scores.row(bin), means, scores.row(bin).begin(), std::minus());
  return scores;
}

Scores add_up(const BinTables& profiles, const BinnedData& data, const Context& context) {
  Scores scores(data.rows(), profiles.front().columns());
  const auto cost = static_cast<double>(profiles.size() * scores.outputs());
  parallel_blocks(context, data.rows(), cost, [&](RowRange block) {
    std::array<Bin, kBlockRows> scratch;
    for (std::size_t feature = 0; feature < profiles.size(); ++feature) {
      if (data.schema().features[feature].ignored) continue;
      const Bin* const bins = data.columns().read(feature, block, scratch.data());
      for (std::size_t k = 0; k < scores.outputs(); ++k) {
        double* const out = scores[k] + block.begin;
        for (std::size_t i = 0; i < block.size(); ++i) out[i] += profiles[feature](bins[i], k);
      }
    }
  });
  return scores;
}

double spread_of(const Scores& scores, std::span<const double> weights, const Context& context) {
  const auto squares = [&](RowRange block, double* out) {
    std::fill_n(out, block.size(), 0.0);
    for (std::size_t k = 0; k < scores.outputs(); ++k) {
      for (std::size_t i = 0; i < block.size(); ++i)
        out[i] += scores[k][block.begin + i] * scores[k][block.begin + i];
    }
  };
  const auto outputs = static_cast<double>(scores.outputs());
  return std::sqrt(weighted_sum(context, weights, 1 / total_weight(context, weights) / outputs,
                                outputs, squares)) +
         1e-6;
}

Scores with_base(const Scores& scores, double scale, std::span<const double> base) {
  Scores sum(scores.rows(), base);
  sum.add(scores, scale);
  return sum;
}

/// Each row's weight times `unit`, shared between the classes by its label and their `chances`.
Matrix class_shares(const Problem& problem, Matrix chances, double doubt, double unit) {
  const auto classes = static_cast<double>(chances.columns());
  for (std::size_t row = 0; row < chances.rows(); ++row) {
    const bool is_verified = !problem.verified.empty() && problem.verified[row] != 0;
    const std::span<double> own = chances.row(row);
    const double of_label = own[problem.labels[row]];
    for (double& chance : own) chance *= is_verified ? 0 : doubt / classes;
    own[problem.labels[row]] += (1 - doubt) * of_label + 1e-300;
    const double scale = problem.weights[row] * unit / total_of(own);
    for (double& chance : own) chance *= scale;
  }
  return chances;
}

Matrix log_likelihoods(const BinnedData& data, std::size_t feature, const Matrix& counts,
                       NumberScale scale) {
  if (data.is_categorical(feature) || data.cuts(feature).size() < 2) return log_shares(counts);
  return log_densities(counts, scale == NumberScale::kRanks ? middle_ranks(counts)
                                                            : bin_middles(data.cuts(feature)));
}

struct Profiles {
  BinTables scores_by_bin;
  BinTables counts;
  Scores scores;
};

Profiles fit_profiles(const Problem& problem, std::span<const double> base, NumberScale numbers,
                      const Context& context) {
  const BinnedData& data = *problem.data;
  const double unit = unit_for_shares(context, problem.weights);
  Matrix shares = class_shares(problem, Matrix(problem.rows(), problem.classes.size(), 1), 0, unit);
  for (int refit = 0;; ++refit) {
    context.checkpoint();
    Profiles fit{{}, count_bins(data, shares, unit, context), {}};
    for (std::size_t feature = 0; feature < fit.counts.size(); ++feature) {
      const Matrix& counts = fit.counts[feature];
      fit.scores_by_bin.push_back(
          centred_scores(log_likelihoods(data, feature, counts, numbers), counts));
    }
    fit.scores = add_up(fit.scores_by_bin, data, context);
    if (refit == kRefits) return fit;
    const double scale = kBelievedSpread / spread_of(fit.scores, problem.weights, context);
    shares = class_shares(problem, to_probabilities(with_base(fit.scores, scale, base), 1, context),
                          kDoubtOfLabels, unit);
  }
}

/// Adds a tree with the feature's mean scores over the folds, unless it has only one value.
void add_feature(Ensemble& ensemble, const BinnedData& data, std::uint32_t feature,
                 std::span<const Profiles> folds, double scale) {
  const std::size_t width = ensemble.outputs();
  std::vector<std::int64_t> rows(data.bins(feature));
  Matrix scores(rows.size(), width);
  for (const Profiles& fold : folds) {
    for (std::size_t bin = 0; bin < rows.size(); ++bin) {
      rows[bin] += std::llround(std::ceil(total_of(fold.counts[feature].row(bin))));
      for (std::size_t k = 0; k < width; ++k)
        scores(bin, k) +=
            scale * fold.scores_by_bin[feature](bin, k) / static_cast<double>(folds.size());
    }
  }
  if (std::optional<Tree> tree = staircase_through(data, feature, rows, scores))
    ensemble.trees.push_back(std::move(*tree));
}

}  // namespace

CrossFit cross_fit_profiles(const Problem& problem, const Folds& folds, NumberScale scale,
                            const Context& context) {
  const std::vector<double> base = LogLoss::prior_scores(problem, context);
  const std::vector<double> weights = capped_weights(problem.weights, context);
  std::vector<Profiles> fits(folds.count());
  Scores held_out(problem.rows(), problem.outputs());
  context.run_parts(folds.count(), problem.is_small(), [&](std::size_t fold, const Context& part) {
    const std::vector<double> own = folds.weights_without(fold);
    fits[fold] = fit_profiles(problem.weighted(own), base, scale, part);
    copy_fold(fits[fold].scores, folds, fold, held_out);
  });

  // Features repeat each other, so naive Bayes is far too sure.
  const Scorer scorer(problem.labels, weights, context);
  const double spread = spread_of(held_out, weights, context);
  const Point best = find_minimum(
      [&](double wanted) { return scorer.log_loss(with_base(held_out, wanted / spread, base)); }, 0,
      10, 8);
  CrossFit fit{{base}, with_base(held_out, best.x / spread, base), best.value};
  for (std::uint32_t feature = 0; feature < problem.data->schema().features.size(); ++feature)
    add_feature(fit.ensemble, *problem.data, feature, fits, best.x / spread);
  fit.ensemble.end_round();
  return fit;
}

}  // namespace sturdyboost

#include "boost/linear_booster.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "boost/staircase.hpp"

namespace sturdyboost {
namespace {

constexpr std::int64_t kStairsInSlope = 12;
/// Short of the full Newton step, steepest descent zigzags less.
constexpr double kLearningRate = 0.3;
/// Makes a two-valued category about as quick to learn as a two-valued number.
constexpr double kCategoryPace = 2;

/// With mean 0 and variance 1 over the rows that have a value; 0 for the leaf of missing values.
std::vector<double> standard_ranks(std::span<const std::int64_t> rows, std::size_t missing_leaf) {
  const auto present = static_cast<double>(
      std::max<std::int64_t>(std::reduce(rows.begin(), rows.end()) - rows[missing_leaf], 1));
  std::vector<double> ranks(rows.size());
  double passed = 0;
  double variance = 1e-9;
  for (std::size_t leaf = 0; leaf < rows.size(); ++leaf) {
    if (leaf == missing_leaf) continue;
    const double share = static_cast<double>(rows[leaf]) / present;
    ranks[leaf] = present > 1 ? passed + share / 2 - 0.5 : 0;
    variance += share * ranks[leaf] * ranks[leaf];
    passed += share;
  }
  for (double& rank : ranks) rank /= std::sqrt(variance);
  return ranks;
}

}  // namespace

LinearBooster::LinearBooster(const Problem& problem, const Matrix& noise, const Context& context)
    : Booster(problem, LogLoss::prior_scores(problem, context), context),
      loss_(problem, noise),
      gradients_(problem.weights, problem.outputs(), true, context),
      rows_(problem.weights),
      builder_(*problem.data, context),
      total_weight_(total_weight(context, problem.weights)) {
  fit_.is_log_odds = true;
  sum_histogram(std::array<const SumCell*, 1>{nullptr});
  // In order of feature, so that sums over trees do not depend on how the bins are stored.
  std::vector<std::pair<std::uint32_t, std::size_t>> places;
  for (const FeatureGroup& group : problem.data->groups()) {
    for (std::size_t lane = 0; lane < group.features.size(); ++lane)
      places.emplace_back(group.features[lane], group.first_cell + lane);
  }
  std::ranges::sort(places);
  for (const auto& [feature, first_cell] : places) add_staircase(feature, first_cell);
  fit_.ensemble.end_round();
  moves_ = fit_.ensemble.trees;
}

void LinearBooster::add_staircase(std::uint32_t feature, std::size_t first_cell) {
  const BinnedData& data = *problem_.data;
  std::vector<std::int64_t> counts(data.bins(feature));
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    counts[bin] = weight_of(histogram_[first_cell + bin * kLanes]);
  // Stairs of about equal size.
  const std::int64_t present = std::reduce(counts.begin() + 1, counts.end());
  const auto ends = [&](std::size_t first, std::size_t last) {
    const std::int64_t in_stair = std::reduce(&counts[first], &counts[last + 1]);
    return (in_stair + counts[last + 1] / 2) * kStairsInSlope >= present;
  };
  std::optional<Stairs> stairs = build_stairs(data, feature, counts, problem_.outputs(), ends);
  if (!stairs) return;
  Staircase& added = staircases_.emplace_back(first_cell, std::move(stairs->leaf_of_bin));
  if (!data.is_categorical(feature))
    added.ranks = standard_ranks(stairs->tree.cover, added.leaf_of_bin[kMissingBin]);
  fit_.ensemble.trees.push_back(std::move(stairs->tree));
}

void LinearBooster::sum_histogram(std::span<const SumCell* const> planes) {
  const std::size_t cells = (problem_.data->histogram_cells() + 1) * planes.size();
  if (histogram_.size() != cells) histogram_ = Histogram(cells);
  const std::vector<SumCell> totals = builder_.start(rows_, planes, histogram_);
  for (std::size_t group = 0; group < problem_.data->groups().size(); ++group)
    builder_.finish(group, totals, histogram_);
}

double LinearBooster::find_direction() {
  gradients_.compute(
      [this](RowRange block, double* pulls, double* weights) {
        loss_.differentiate(fit_.scores, block, pulls, weights);
      },
      context_);
  const GradientPlanes target = gradients_.target(0);
  sum_histogram(target.planes);
  double fall = 0;
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    const auto& [first_cell, leaf_of_bin, ranks] = staircases_[i];
    Tree& move = moves_[i];
    move.splits.front().gain = 0;
    for (std::size_t k = 0; k < move.width; ++k) {
      const SumCell* const cells = &histogram_[k * problem_.data->histogram_cells() + first_cell];
      std::array<double, kValueBins + 2> pulls{};
      for (std::size_t bin = 0; bin < leaf_of_bin.size(); ++bin)
        pulls[leaf_of_bin[bin]] += pull_of(cells[bin * kLanes]) / (target.scale * total_weight_);
      const double slope = std::inner_product(ranks.begin(), ranks.end(), pulls.begin(), 0.0);
      for (std::size_t leaf = 0; leaf < move.leaves(); ++leaf) {
        const bool is_free = ranks.empty() || leaf == leaf_of_bin[kMissingBin];
        const double change = move.values[leaf * move.width + k] =
            is_free ? kCategoryPace * pulls[leaf] : slope * ranks[leaf];
        move.splits.front().gain += change * pulls[leaf];
      }
    }
    fall += move.splits.front().gain;
  }
  return fall;
}

std::optional<Status> LinearBooster::step() {
  const double fall = find_direction();
  const std::size_t outputs = problem_.outputs();
  Scores changes(problem_.rows(), outputs);
  add_trees(moves_, problem_.data->columns(), changes, context_);
  const auto bends = [&](RowRange block, double* out) {
    Buffer<double> derivatives(2 * outputs * kBlockRows);
    double* const weights = &derivatives[outputs * kBlockRows];
    loss_.differentiate(fit_.scores, block, derivatives.data(), weights);
    std::fill_n(out, block.size(), 0.0);
    for (std::size_t k = 0; k < outputs; ++k) {
      simd::for_each(
          block.size(),
          [out, weight = weights + k * kBlockRows, change = changes[k] + block.begin](std::size_t i)
              STURDYBOOST_INLINE { out[i] += weight[i] * change[i] * change[i]; });
    }
  };
  const double curvature = weighted_sum(context_, problem_.weights, 1 / total_weight_,
                                        3.0 * static_cast<double>(outputs), bends);
  if (fall < 1e-12 || curvature <= 0) return Status::kNoEdge;

  const double length = kLearningRate * fall / curvature;
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    Tree& tree = fit_.ensemble.trees[i];
    for (std::size_t at = 0; at < tree.values.size(); ++at)
      tree.values[at] += length * moves_[i].values[at];
    // A tree's gain is that of a full step, about ten times what its short step takes off the loss.
    tree.splits.front().gain += 10 * length * total_weight_ * moves_[i].splits.front().gain;
  }
  fit_.scores.add(changes, length);
  return std::nullopt;
}

}  // namespace sturdyboost

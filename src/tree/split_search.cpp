#include "tree/split_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "support/random.hpp"
#include "tree/rearranged_sums.hpp"
#include "tree/threshold_scan.hpp"

namespace sturdyboost {
namespace {

double weight_in(std::span<const SumCell> sums, const SplitLimits& limits) {
  double total = 0;
  for (const SumCell sum : sums.first(limits.outputs)) total += weight_of(sum);
  return total;
}

template <class Visit>
void for_each_lane(unsigned lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

/// One feature's bins within a leaf's histogram.
class FeatureSums {
 public:
  FeatureSums(const BinnedData& data, const FeatureGroup& group, std::size_t lane,
              const LeafView& leaf, const SplitLimits& limits)
      : cells_(leaf.histogram + group.first_cell + lane),
        plane_cells_(data.histogram_cells()),
        bins_(data.bins(group.features[lane])),
        totals_(leaf.totals),
        limits_(limits) {}

  [[nodiscard]] std::size_t bins() const { return bins_; }
  [[nodiscard]] SumCell cell(std::size_t plane, std::size_t bin) const {
    return cells_[plane * plane_cells_ + bin * kLanes];
  }

  [[nodiscard]] bool is_empty(std::size_t bin) const {
    for (std::size_t plane = 0; plane < totals_.size(); ++plane) {
      if (cell(plane, bin) != 0) return false;
    }
    return true;
  }

  void add(std::size_t first_bin, std::size_t last_bin, std::span<SumCell> side) const {
    for (std::size_t plane = 0; plane < side.size(); ++plane) {
      SumCell sum = 0;
      for (std::size_t bin = first_bin; bin <= last_bin; ++bin) sum += cell(plane, bin);
      side[plane] += sum;
    }
  }

  /// Both sides' scores together, with `left` on one side and the rest on the other.
  [[nodiscard]] double score(std::span<const SumCell> left) const {
    std::array<double, 2> scores{};
    for (std::size_t output = 0; output < limits_.outputs; ++output) {
      tally(scores[0], left[output]);
      tally(scores[1], totals_[output] - left[output]);
    }
    return scores[0] + scores[1];
  }

  [[nodiscard]] bool left_is_heavier(std::span<const SumCell> left) const {
    return 2 * weight_in(left, limits_) >= weight_in(totals_, limits_);
  }

 private:
  [[nodiscard]] double squares(SumCell sum) const {
    const double pull = pull_of(sum);
    return pull * pull / (weight_of(sum) + limits_.l2);
  }

  void tally(double& score, SumCell sum) const {
    score = limits_.criterion == Criterion::kSquares
                ? score + squares(sum)
                : std::max<double>(score, std::abs(pull_of(sum)));
  }

  const SumCell* cells_;
  std::size_t plane_cells_;
  std::size_t bins_;
  std::span<const SumCell> totals_;
  const SplitLimits& limits_;
};

/// Offers `best` the splits of one group's features. `lanes` has a bit for each to be tried.
struct GroupSearch {
  Candidate& best;
  std::uint32_t group;
  std::span<const std::uint32_t> features;
  const SplitLimits& limits;

  void try_categories(const OrderedCategories& ordered, unsigned lanes) const {
    const ThresholdScan scan(ordered.sums(), limits, false);
    const auto cost = static_cast<float>(limits.category_cost);
    for_each_lane(lanes, [&](std::uint32_t lane) {
      if (scan.best_score(lane) < best.score) return;
      const std::span<const Bin> order = ordered.order(lane);
      const auto charge = [&](std::size_t cut) {
        return cost * static_cast<float>(std::min(cut, order.size() - cut) - 1);
      };
      float top = -1;
      std::size_t top_cut = 0;
      for (std::size_t cut = 1; cut < order.size(); ++cut) {
        const float score = scan.score(lane, cut) - charge(cut);
        if (score <= top) continue;
        top = score;
        top_cut = cut;
      }
      if (!offer(top, lane)) return;
      best.charge = charge(top_cut);
      best.rule.categorical = true;
      for (const Bin bin : order.first(top_cut)) best.rule.left_bins.insert(bin);
      best.rule.missing_left = best.rule.left_bins.contains(kMissingBin);
    });
  }

  /// Tries missing values on the right and, if there are any, on the left. `last_left(scan, lane)`
  /// gives the winner's threshold.
  template <class LastLeft>
  void try_thresholds(const GroupSums& sums, unsigned lanes, const LastLeft& last_left) const {
    for (const bool missing_left : {false, true}) {
      if (missing_left && !has_missing(sums)) return;
      const ThresholdScan scan(sums, limits, missing_left);
      bool has_won = false;
      for_each_lane(lanes,
                    [&](std::uint32_t lane) { has_won |= offer(scan.best_score(lane), lane); });
      if (!has_won) continue;
      best.rule.missing_left = missing_left;
      best.rule.last_left = static_cast<Bin>(last_left(scan, best.lane));
    }
  }

  /// If the score wins, the caller must fill in the rest of the rule.
  [[nodiscard]] bool offer(float score, std::uint32_t lane) const {
    if (score < 0 || !best.loses_to(score, features[lane])) return false;
    best = {score, group, lane, {.feature = features[lane]}};
    return true;
  }

  static bool has_missing(const GroupSums& sums) {
    SumCell any = 0;
    for (std::size_t plane = 0; plane < sums.totals.size(); ++plane) {
      const SumCell* const cells = sums.at(plane, kMissingBin);
      any = std::accumulate(cells, cells + kLanes, any, std::bit_or());
    }
    return any != 0;
  }
};

/// Moves a threshold to the middle of the run of empty bins that follows it.
void centre_threshold(const FeatureSums& sums, std::span<const double> cuts, Rule& rule) {
  std::size_t first_right = rule.last_left + 1U;
  while (rule.last_left > 1 && sums.is_empty(rule.last_left)) --rule.last_left;
  while (first_right < sums.bins() && sums.is_empty(first_right)) ++first_right;
  if (first_right >= sums.bins()) {
    rule.last_left = kValueBins;
    rule.threshold = kAboveAll;
  } else {
    rule.last_left = static_cast<Bin>((rule.last_left + first_right - 1) / 2);
    rule.threshold = cuts[rule.last_left - 1];
  }
}

}  // namespace

SplitSearch::SplitSearch(const BinnedData& data, const TreeOptions& options,
                         const GradientPlanes& target)
    : data_(data) {
  // The lower bound keeps divisors from 0, and the upper keeps products within single precision.
  const auto in_cells = [&](double value) { return std::clamp(value * target.scale, 1e-6, 1e15); };
  limits_ = {.criterion = options.criterion,
             .outputs = target.planes.size(),
             .l2 = in_cells(options.l2),
             .min_weight = std::max(
                 {in_cells(options.min_leaf_weight), options.min_leaf_share * target.weight, 1.0}),
             .min_rows = static_cast<std::int32_t>(options.min_leaf_rows),
             .category_smoothing = in_cells(options.category_smoothing),
             .category_cost = in_cells(options.category_cost),
             .random_thresholds = options.random_thresholds};
}

bool SplitSearch::can_split(std::span<const SumCell> totals) const {
  return weight_in(totals, limits_) >= 2 * limits_.min_weight &&
         (limits_.min_rows <= 1 || weight_of(totals.back()) / 2 >= limits_.min_rows);
}

bool SplitSearch::is_spent(std::uint32_t group, const LeafView& leaf) const {
  if (group < data_.dense_groups()) return false;
  const FeatureGroup& layout = data_.groups()[group];
  std::int64_t lightest_usual = std::numeric_limits<std::int64_t>::max();
  for (std::size_t lane = 0; lane < layout.features.size(); ++lane) {
    const SumCell* usual =
        leaf.histogram + layout.first_cell + layout.usual_bins[lane] * kLanes + lane;
    std::int64_t weight = 0;
    for (std::size_t output = 0; output < limits_.outputs; ++output)
      weight += weight_of(usual[output * data_.histogram_cells()]);
    lightest_usual = std::min(lightest_usual, weight);
  }
  return weight_in(leaf.totals, limits_) - static_cast<double>(lightest_usual) < limits_.min_weight;
}

void SplitSearch::improve(Candidate& best, std::uint32_t group, const LeafView& leaf,
                          std::vector<SumCell>& scratch) const {
  const FeatureGroup& layout = data_.groups()[group];
  const std::span<const std::uint32_t> features = layout.features;
  unsigned lanes = (1U << features.size()) - 1;
  for (std::size_t lane = 0; lane < features.size() && !leaf.drawn.empty(); ++lane) {
    lanes ^= (leaf.drawn[features[lane]] == 0 ? 1U : 0U) << lane;
  }
  const GroupSums sums{leaf.histogram + layout.first_cell, layout.bins, data_.histogram_cells(),
                       leaf.totals};
  const GroupSearch search{best, group, features, limits_};
  if (const unsigned unordered = lanes & layout.unordered_lanes; unordered != 0) {
    search.try_categories(OrderedCategories(sums, unordered, limits_, scratch), unordered);
  }
  lanes &= ~layout.unordered_lanes;
  if (lanes == 0) return;
  if (!limits_.random_thresholds) {
    return search.try_thresholds(sums, lanes, std::mem_fn(&ThresholdScan::best_bin));
  }
  std::array<float, kLanes> shares{};
  for_each_lane(lanes, [&](std::uint32_t lane) {
    shares[lane] = static_cast<float>(Random(mix(leaf.seed, features[lane])).uniform());
  });
  const QuantileCuts cuts(sums, shares, limits_.outputs, scratch);
  search.try_thresholds(cuts.sums(), lanes, [&](const ThresholdScan& /*scan*/, std::size_t lane) {
    return cuts.last_left(lane);
  });
}

ChosenSplit SplitSearch::complete(const Candidate& candidate, const LeafView& leaf) const {
  const FeatureSums sums(data_, data_.groups()[candidate.group], candidate.lane, leaf, limits_);
  ChosenSplit split{candidate.rule, 0, std::vector<SumCell>(leaf.totals.size())};
  Rule& rule = split.rule;
  const double undivided = sums.score(split.left);
  if (rule.categorical) {
    for (std::size_t bin = 0; bin < sums.bins(); ++bin) {
      if (rule.left_bins.contains(bin)) sums.add(bin, bin, split.left);
    }
  } else {
    sums.add(rule.missing_left ? 0 : 1, rule.last_left, split.left);
  }
  split.gain = sums.score(split.left) - undivided - candidate.charge;

  // Whatever the leaf has not seen follows most of its weight.
  const bool unseen_left = sums.left_is_heavier(split.left);
  if (sums.is_empty(kMissingBin)) rule.missing_left = unseen_left;
  if (data_.is_categorical(rule.feature)) {
    rule = {.feature = rule.feature, .categorical = true, .missing_left = rule.missing_left};
    for (std::size_t bin = 0; bin < sums.bins(); ++bin) {
      const bool left =
          sums.is_empty(bin) ? unseen_left : candidate.rule.goes_left(static_cast<Bin>(bin));
      if (left) rule.left_bins.insert(bin);
    }
  } else {
    centre_threshold(sums, data_.cuts(rule.feature), rule);
  }
  return split;
}

}  // namespace sturdyboost

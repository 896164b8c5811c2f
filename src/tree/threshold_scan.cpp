#include "tree/threshold_scan.hpp"

#include <algorithm>
#include <cmath>

namespace sturdyboost {
namespace {

using simd::Floats;
using simd::Ints;
using simd::to_floats;

STURDYBOOST_INLINE inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }

/// The eight features' sums over the bins so far, and over the rest.
class RunningSums {
 public:
  STURDYBOOST_INLINE RunningSums(const SumCell* cells, SumCell total, bool missing_left)
      : cells_(cells),
        pull_total_(Ints{} + pull_of(total)),
        weight_total_(Ints{} + weight_of(total)) {
    if (missing_left) add(0);
  }

  STURDYBOOST_INLINE void add(std::size_t bin) { left_.add(LaneSums::of(cells_ + bin * kLanes)); }

  [[nodiscard]] STURDYBOOST_INLINE Ints left_pull() const { return left_.pull; }
  [[nodiscard]] STURDYBOOST_INLINE Ints right_pull() const { return pull_total_ - left_.pull; }
  [[nodiscard]] STURDYBOOST_INLINE Ints left_weight() const { return left_.weight; }
  [[nodiscard]] STURDYBOOST_INLINE Ints right_weight() const {
    return weight_total_ - left_.weight;
  }

 private:
  const SumCell* cells_;
  Ints pull_total_;
  Ints weight_total_;
  LaneSums left_;
};

// A criterion's tally covers one threshold for the planes so far.

struct SquaresTally {
  Floats both;

  STURDYBOOST_INLINE static SquaresTally of(const RunningSums& sums, float l2) {
    const Floats left = to_floats(sums.left_pull());
    const Floats right = to_floats(sums.right_pull());
    const Floats left_weight = to_floats(sums.left_weight()) + l2;
    const Floats right_weight = to_floats(sums.right_weight()) + l2;
    return {(left * left * right_weight + right * right * left_weight) /
            (left_weight * right_weight)};
  }
  STURDYBOOST_INLINE void merge(const SquaresTally& other) { both += other.both; }
  [[nodiscard]] STURDYBOOST_INLINE Floats score() const { return both; }
};

struct ErrorTally {
  Floats left;
  Floats right;

  STURDYBOOST_INLINE static ErrorTally of(const RunningSums& sums, float /*l2*/) {
    const Floats left = to_floats(sums.left_pull());
    const Floats right = to_floats(sums.right_pull());
    return {larger(left, -left), larger(right, -right)};
  }
  STURDYBOOST_INLINE void merge(const ErrorTally& other) {
    left = larger(left, other.left);
    right = larger(right, other.right);
  }
  [[nodiscard]] STURDYBOOST_INLINE Floats score() const { return left + right; }
};

struct Scan {
  GroupSums group;
  const SplitLimits& limits;
  bool missing_left;
  Floats* scores;

  [[nodiscard]] STURDYBOOST_INLINE RunningSums plane(std::size_t index) const {
    return {group.at(index, 0), group.totals[index], missing_left};
  }

  template <class Tally>
  STURDYBOOST_INLINE void one_output(Floats& best) const {
    const auto l2 = static_cast<float>(limits.l2);
    const auto lightest =
        static_cast<std::int32_t>(std::min(std::ceil(limits.min_weight), 0x1p31 - 1));
    RunningSums sums = plane(0);
    for (std::size_t bin = 1; bin < group.bins; ++bin) {
      sums.add(bin);
      const Ints too_light = (sums.left_weight() - lightest) | (sums.right_weight() - lightest);
      scores[bin] = refused_if_negative(Tally::of(sums, l2).score(), too_light);
      best = larger(scores[bin], best);
    }
  }

  template <class Tally>
  STURDYBOOST_INLINE void many_outputs(Floats& best) const {
    struct Partial {
      Tally tally;
      Floats left_weight;
      Floats right_weight;
    };
    std::array<Partial, kValueBins + 1> partial;
    std::fill_n(partial.begin(), group.bins, Partial{});
    const auto l2 = static_cast<float>(limits.l2);
    for (std::size_t output = 0; output < limits.outputs; ++output) {
      RunningSums sums = plane(output);
      for (std::size_t bin = 1; bin < group.bins; ++bin) {
        sums.add(bin);
        partial[bin].tally.merge(Tally::of(sums, l2));
        partial[bin].left_weight += to_floats(sums.left_weight());
        partial[bin].right_weight += to_floats(sums.right_weight());
      }
    }
    const auto lightest = static_cast<float>(limits.min_weight);
    for (std::size_t bin = 1; bin < group.bins; ++bin) {
      const auto& [tally, left, right] = partial[bin];
      scores[bin] = refused_if_negative(tally.score(), (left < lightest) | (right < lightest));
      best = larger(scores[bin], best);
    }
  }

  STURDYBOOST_INLINE void refuse_small_leaves(Floats& best) const {
    RunningSums rows = plane(limits.outputs);
    best = Floats{} - 1;
    for (std::size_t bin = 1; bin < group.bins; ++bin) {
      rows.add(bin);
      const Ints too_few =
          (rows.left_weight() - limits.min_rows) | (rows.right_weight() - limits.min_rows);
      scores[bin] = refused_if_negative(scores[bin], too_few);
      best = larger(scores[bin], best);
    }
  }

  STURDYBOOST_INLINE static Floats refused_if_negative(Floats score, Ints test) {
    return test < 0 ? Floats{} - 1 : score;
  }
};

}  // namespace

ThresholdScan::ThresholdScan(const GroupSums& sums, const SplitLimits& limits, bool missing_left) {
  const Scan scan{sums, limits, missing_left, scores_.data()};
  simd::vectorised([scan, result = &best_](auto /*target*/) {
    Floats best = Floats{} - 1;
    const bool by_error = scan.limits.criterion == Criterion::kError;
    if (scan.limits.outputs == 1) {
      by_error ? scan.one_output<ErrorTally>(best) : scan.one_output<SquaresTally>(best);
    } else {
      by_error ? scan.many_outputs<ErrorTally>(best) : scan.many_outputs<SquaresTally>(best);
    }
    if (scan.limits.min_rows > 1) scan.refuse_small_leaves(best);
    *result = best;
  });
}

std::size_t ThresholdScan::best_bin(std::size_t lane) const {
  std::size_t bin = 1;
  while (score(lane, bin) != best_score(lane)) ++bin;
  return bin;
}

}  // namespace sturdyboost

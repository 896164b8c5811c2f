#include "tree/rearranged_sums.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace sturdyboost {
namespace {

using simd::Floats;
using simd::Ints;
using simd::to_floats;
constexpr std::int32_t kAbsent = std::numeric_limits<std::int32_t>::max();

template <class Vector>
using ByBin = std::array<Vector, kValueBins + 1>;

/// Cleared sums for a number of bins, with the totals of `like`.
GroupSums make_room(const GroupSums& like, std::size_t bins, std::vector<SumCell>& scratch) {
  scratch.assign(like.totals.size() * bins * kLanes, 0);
  return {scratch.data(), bins, bins * kLanes, like.totals};
}

/// Writes how far each bin's mean pull lies from the leaf's, and returns what parting all the bins
/// would gain.
STURDYBOOST_INLINE inline Floats find_excess(const GroupSums& sums, std::size_t output,
                                             const SplitLimits& limits, ByBin<Floats>& excess) {
  const auto l2 = static_cast<float>(limits.l2);
  const auto smoothing = static_cast<float>(limits.category_smoothing);
  const auto total = static_cast<float>(pull_of(sums.totals[output]));
  const float mean = total / (static_cast<float>(weight_of(sums.totals[output])) + l2);
  Floats gain = Floats{} - total * mean;
  for (std::size_t bin = 0; bin < sums.bins; ++bin) {
    const LaneSums cell = LaneSums::of(sums.at(output, bin));
    const Floats pull = to_floats(cell.pull);
    const Floats weight = to_floats(cell.weight);
    gain += pull * pull / (weight + l2);
    excess[bin] = (pull - mean * weight) / (weight + smoothing);
  }
  return gain;
}

/// Integers that sort as the bins' means do, with the bin itself as the last byte.
STURDYBOOST_INLINE inline void find_keys(const GroupSums& sums, const SplitLimits& limits,
                                         ByBin<Ints>& keys) {
  ByBin<Floats> excess;
  Floats best_gain = find_excess(sums, 0, limits, excess);
  for (std::size_t output = 1; output < limits.outputs; ++output) {
    ByBin<Floats> other;
    const Floats gain = find_excess(sums, output, limits, other);
    const Ints better = gain > best_gain;
    best_gain = better ? gain : best_gain;
    for (std::size_t bin = 0; bin < sums.bins; ++bin)
      excess[bin] = better ? other[bin] : excess[bin];
  }
  for (std::size_t bin = 0; bin < sums.bins; ++bin) {
    Ints occupied{};
    for (std::size_t plane = 0; plane < sums.totals.size(); ++plane) {
      const LaneSums cell = LaneSums::of(sums.at(plane, bin));
      occupied |= cell.pull | cell.weight;
    }
    const auto bits = reinterpret_cast<Ints>(excess[bin]);
    const Ints ordered = bits < 0 ? bits ^ kAbsent : bits;
    keys[bin] = occupied != 0 ? (ordered & ~255) | static_cast<std::int32_t>(bin) : kAbsent;
  }
}

/// Sorts one lane by counting the keys below each: more comparisons than sorting takes, but eight
/// at a time and with no branch to guess. Returns the number of categories.
STURDYBOOST_INLINE inline std::size_t sort_lane(std::span<const Ints> keys, std::size_t place,
                                                ByBin<Bin>& order) {
  std::array<std::int32_t, kValueBins + 1 + kLanes> own;
  std::size_t count = 0;
  for (const Ints& key : keys) {
    own[count] = key[place];
    count += key[place] != kAbsent ? 1 : 0;
  }
  simd::store(&own[count], Ints{});
  for (std::size_t first = 0; first < count; first += kLanes) {
    const auto eight = simd::load<Ints>(&own[first]);
    Ints below{};
    for (std::size_t other = 0; other < count; ++other) below -= eight > own[other];
    for (std::size_t i = 0; i < std::min(kLanes, count - first); ++i)
      order[below[i]] = static_cast<Bin>(eight[i]);
  }
  return count;
}

}  // namespace

OrderedCategories::OrderedCategories(const GroupSums& sums, unsigned lanes,
                                     const SplitLimits& limits, std::vector<SumCell>& scratch) {
  simd::vectorised([&](auto /*isa*/) {
    ByBin<Ints> keys;
    find_keys(sums, limits, keys);
    for (; lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      counts_[lane] = sort_lane({keys.data(), sums.bins}, LaneSums::place(lane), orders_[lane]);
    }
  });
  // The last category is always on the right, which the scan knows by the totals.
  sums_ = make_room(sums, std::ranges::max(counts_), scratch);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    for (std::size_t i = 1; i < counts_[lane]; ++i) {
      for (std::size_t plane = 0; plane < sums.totals.size(); ++plane) {
        scratch[plane * sums_.plane_cells + i * kLanes + lane] =
            sums.at(plane, orders_[lane][i - 1])[lane];
      }
    }
  }
}

QuantileCuts::QuantileCuts(const GroupSums& sums, const std::array<float, kLanes>& shares,
                           std::size_t outputs, std::vector<SumCell>& scratch)
    : sums_(make_room(sums, 2, scratch)) {
  simd::vectorised([&](auto /*isa*/) {
    const std::size_t bins = sums.bins;
    ByBin<Floats> passed;
    Floats whole{};
    for (std::size_t bin = 1; bin < bins; ++bin) {
      Floats weight = to_floats(LaneSums::of(sums.at(0, bin)).weight);
      for (std::size_t output = 1; output < outputs; ++output)
        weight += to_floats(LaneSums::of(sums.at(output, bin)).weight);
      passed[bin] = whole += weight;
    }
    Floats aim = whole;
    for (std::size_t lane = 0; lane < kLanes; ++lane) aim[LaneSums::place(lane)] *= shares[lane];
    // Cutting after the last occupied bin would leave the right side empty.
    Ints last_left = Ints{} + 1;
    for (std::size_t bin = 2; bin < bins; ++bin)
      last_left -= (passed[bin - 1] <= aim) & (passed[bin] < whole);
    last_left_ = last_left;

    for (std::size_t plane = 0; plane < sums.totals.size(); ++plane) {
      LaneSums left;
      Ints to_go = last_left;
      for (std::size_t bin = 1; bin < bins; ++bin, to_go -= 1) {
        const LaneSums cell = LaneSums::of(sums.at(plane, bin));
        left.pull += cell.pull & (to_go > 0);
        left.weight += cell.weight & (to_go > 0);
      }
      SumCell* const out = &scratch[plane * sums_.plane_cells];
      std::copy_n(sums.at(plane, kMissingBin), kLanes, out);
      left.store(out + kLanes);
    }
  });
}

}  // namespace sturdyboost

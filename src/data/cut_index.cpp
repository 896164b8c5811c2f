#include "data/cut_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/math.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {

// NaN, which also arises from infinity times 0, goes to the first bucket.
STURDYBOOST_INLINE inline std::int32_t CutIndex::Buckets::of(double value) const {
  return static_cast<std::int32_t>(math::min(math::max((value - origin) * per_unit, 0), last));
}

CutIndex::CutIndex(std::span<const double> cuts)
    : cuts_before_(4 * cuts.size() + 1), cuts_(cuts.begin(), cuts.end()) {
  if (cuts.size() > 1) {
    const auto last = static_cast<double>(cuts_before_.size() - 1);
    buckets_ = {cuts.front(), last / (cuts.back() - cuts.front()), last};
  }
  for (const double cut : cuts) ++cuts_before_[buckets_.of(cut)];
  window_ = std::bit_ceil(std::ranges::max(cuts_before_) + 1U);
  std::exclusive_scan(cuts_before_.begin(), cuts_before_.end(), cuts_before_.begin(),
                      std::uint8_t{0});
  cuts_.resize(cuts.size() + window_, std::numeric_limits<double>::infinity());
}

void CutIndex::find(std::span<const double> values, std::uint8_t* out) const {
  const std::size_t count = values.size();
  std::array<std::int32_t, kBlockRows> places;
  std::int32_t* const place = places.data();
  simd::for_each(count, [=, buckets = buckets_](std::size_t i)
                            STURDYBOOST_INLINE { place[i] = buckets.of(values[i]); });
  for (std::size_t i = 0; i < count; ++i) place[i] = cuts_before_[place[i]];
  for (auto step = static_cast<std::int32_t>(window_ / 2); step > 0; step /= 2) {
    simd::for_each(count, [=, probes = &cuts_[step - 1]](std::size_t i) STURDYBOOST_INLINE {
      place[i] += probes[place[i]] < values[i] ? step : 0;
    });
  }
  simd::for_each(count, [=](std::size_t i) STURDYBOOST_INLINE {
    out[i] = static_cast<std::uint8_t>(std::isnan(values[i]) ? 0 : place[i] + 1);
  });
}

}  // namespace sturdyboost

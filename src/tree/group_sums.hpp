#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "data/binned_data.hpp"
#include "support/simd.hpp"
#include "tree/gradients.hpp"
#include "tree/tree_options.hpp"

namespace sturdyboost {

/// One group's part of a leaf's histogram, or a rearranged copy of it.
struct GroupSums {
  const SumCell* cells;
  std::size_t bins;
  /// The distance from one plane's cells to the next's.
  std::size_t plane_cells;
  std::span<const SumCell> totals;

  [[nodiscard]] STURDYBOOST_INLINE const SumCell* at(std::size_t plane, std::size_t bin) const {
    return cells + plane * plane_cells + bin * kLanes;
  }
};

/// One bin's cells for all lanes, taken apart.
struct LaneSums {
  static_assert(std::endian::native == std::endian::little, "a cell's weight is its first half");

  simd::Ints pull{};
  simd::Ints weight{};

  /// Where a lane lands in the cheapest shuffle that does this. It is its own inverse.
  static constexpr std::size_t place(std::size_t lane) {
    return (lane & 1U) | ((lane & 2U) << 1U) | ((lane & 4U) >> 1U);
  }

  STURDYBOOST_INLINE static LaneSums of(const SumCell* cells) {
    const auto low = simd::load<simd::Floats>(cells);
    const auto high = simd::load<simd::Floats>(cells + kLanes / 2);
    return {
        reinterpret_cast<simd::Ints>(__builtin_shufflevector(low, high, 1, 3, 9, 11, 5, 7, 13, 15)),
        reinterpret_cast<simd::Ints>(
            __builtin_shufflevector(low, high, 0, 2, 8, 10, 4, 6, 12, 14))};
  }

  STURDYBOOST_INLINE void add(const LaneSums& other) {
    pull += other.pull;
    weight += other.weight;
  }

  STURDYBOOST_INLINE void store(SumCell* cells) const {
    simd::store(cells, __builtin_shufflevector(weight, pull, 0, 8, 1, 9, 4, 12, 5, 13));
    simd::store(cells + kLanes / 2,
                __builtin_shufflevector(weight, pull, 2, 10, 3, 11, 6, 14, 7, 15));
  }
};

/// A tree's options in cell units.
struct SplitLimits {
  Criterion criterion;
  std::size_t outputs;
  double l2;
  double min_weight;
  std::int32_t min_rows;
  double category_smoothing;
  double category_cost;
  bool random_thresholds;
};

}  // namespace sturdyboost

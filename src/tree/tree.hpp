#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/bins.hpp"
#include "support/simd.hpp"
#include "tree/gate.hpp"

namespace sturdyboost {

/// The threshold of a split that parts missing values from all others.
inline constexpr double kAboveAll = std::numeric_limits<double>::max();

/// Which rows go to a split's left side.
struct Rule {
  std::uint32_t feature = 0;
  bool categorical = false;
  bool missing_left = false;
  /// For a number: values up to the threshold, which are the bins up to `last_left`.
  Bin last_left = 0;
  double threshold = 0;
  /// For a category: these bins, among them the missing bin if `missing_left`.
  simd::ByteSet left_bins = {};

  [[nodiscard]] bool goes_left(Bin bin) const {
    if (bin == kMissingBin) return missing_left;
    return categorical ? left_bins.contains(bin) : bin <= last_left;
  }

  /// Calls `use(mark)`, where `mark(bins)` replaces 32 bins by all ones where they go right, and by
  /// zero elsewhere.
  template <class Isa, class Use>
  STURDYBOOST_INLINE void with_right_marker(Isa /*isa*/, const Use& use) const {
    if (categorical) {
      use([set = left_bins.complement()](simd::Bytes& bins)
              STURDYBOOST_INLINE { Isa::look_up(set, bins); });
      return;
    }
    // Processors compare signed bytes. Subtracting 1 more wraps the missing bin round to the right.
    const Bin shift = missing_left ? 128 : 129;
    const auto last = static_cast<std::int8_t>(last_left - shift);
    use([shift, last](simd::Bytes& bins) STURDYBOOST_INLINE {
      bins =
          reinterpret_cast<simd::Bytes>(reinterpret_cast<simd::SignedBytes>(bins - shift) > last);
    });
  }
};

/// Divides a leaf. Rows that go left keep its number, and the others form a new leaf.
struct Split {
  std::uint32_t leaf = 0;
  Rule rule;
  /// What the split gained in training. Model files keep only each feature's total.
  double gain = 0;
};

/// A tree as its splits in the order of growth: all rows start in leaf 0, and split i makes leaf
/// i + 1. Replaying the splits routes many rows at once, with no branches or pointers.
struct Tree {
  std::vector<Split> splits;
  /// The tree adds to `width` scores, from score `output` on.
  std::size_t output = 0;
  std::size_t width = 1;
  /// `width` values for each leaf.
  std::vector<double> values;
  /// The weight that each leaf was fitted to, in units of the tree's own. At least 1.
  std::vector<std::int64_t> cover;
  Gate gate = {};

  [[nodiscard]] std::size_t leaves() const { return splits.size() + 1; }
  /// Whether any leaf's `k`-th value is other than 0.
  [[nodiscard]] bool adds_to(std::size_t k) const {
    for (; k < values.size(); k += width) {
      if (values[k] != 0) return true;
    }
    return false;
  }
  void scale(double factor) {
    for (double& value : values) value *= factor;
  }
};

}  // namespace sturdyboost

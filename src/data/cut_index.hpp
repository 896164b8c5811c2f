#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sturdyboost {

/// Finds numbers among a feature's cuts. A table of equal buckets leads to the few cuts that are
/// near, and a search without branches does the rest.
class CutIndex {
 public:
  CutIndex() = default;
  /// At most 254 finite cuts, in ascending order.
  explicit CutIndex(std::span<const double> cuts);

  /// Writes 1 plus the count of cuts below each value, or 0 for NaN. At most a block of values.
  void find(std::span<const double> values, std::uint8_t* out) const;

 private:
  /// Never gives a larger number a lower bucket, which is all that the search relies on.
  struct Buckets {
    double origin = 0;
    double per_unit = 0;
    double last = 0;

    [[nodiscard]] std::int32_t of(double value) const;
  };

  Buckets buckets_;
  /// The count of cuts in the buckets before each.
  std::vector<std::uint8_t> cuts_before_;
  /// A power of two above the most cuts in a bucket.
  std::size_t window_ = 1;
  /// Padded with a window of infinities.
  std::vector<double> cuts_;
};

}  // namespace sturdyboost

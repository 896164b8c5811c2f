#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "support/buffer.hpp"
#include "support/context.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {

/// A pull (the negative gradient) and a weight (the curvature) as two 32-bit integers in one word,
/// so that one addition sums both. The scale is such that no sum over rows can overflow.
using SumCell = std::int64_t;

constexpr SumCell make_cell(std::int64_t pull, std::int64_t weight) {
  return (pull << 32U) + weight;
}
constexpr std::int32_t pull_of(SumCell cell) { return static_cast<std::int32_t>(cell >> 32U); }
constexpr std::int32_t weight_of(SumCell cell) { return static_cast<std::int32_t>(cell); }

/// What a tree is fitted to: for each of its outputs, a plane with a cell for each row.
struct GradientPlanes {
  std::vector<const SumCell*> planes;
  /// SumCell units in one real unit.
  double scale = 1;
  /// The weight in all the cells, in their units.
  double weight = 0;
};

/// One round's derivatives in fixed point. Integer sums make histograms exact under subtraction
/// and independent of the order of the rows.
class Gradients {
 public:
  /// Writes a block's pulls and non-negative weights, before row weights. Plane p of the block's
  /// i-th row is at `p * kBlockRows + i`.
  using Fill = std::function<void(RowRange block, double* pulls, double* weights)>;

  /// `joint` planes go to one tree and share a scale; otherwise each goes to a tree of its own.
  Gradients(std::span<const double> row_weights, std::size_t planes, bool joint,
            const Context& context);

  void compute(const Fill& fill, const Context& context);

  [[nodiscard]] std::size_t targets() const { return scales_.size(); }
  [[nodiscard]] GradientPlanes target(std::size_t index) const;

 private:
  /// Returns the size of each target: the greater of its total weight and total absolute pull.
  std::vector<std::int64_t> quantise(const Fill& fill, const Context& context);

  std::span<const double> row_weights_;
  /// Whole weights multiply after rounding, so that a weight of 3 is exactly three copies.
  bool weights_are_counts_;
  std::size_t planes_;
  std::vector<double> scales_;
  std::vector<double> next_scales_;
  /// Each plane's total absolute pull, then its total weight.
  std::vector<std::int64_t> totals_;
  Buffer<SumCell> cells_;
};

}  // namespace sturdyboost

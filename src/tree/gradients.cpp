#include "tree/gradients.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

// A round reuses the last one's scale, corrected towards the aim, and is redone if its size falls
// outside these bounds. That saves the pass that would measure the size first.
constexpr double kLargestSize = 0x1p31 - 1;
constexpr double kAimedSize = 0x1.8p30;
constexpr double kSmallestSize = 0x1p29;
constexpr double kLargestScale = 1e200;

STURDYBOOST_INLINE inline double rounded(double value) {
  return (value + math::kRounder) - math::kRounder;
}

STURDYBOOST_INLINE inline std::int64_t to_integer(double value) {
  const double bounded = math::clamp(value, 0x1p32);
  return std::bit_cast<std::int64_t>(bounded + math::kRounder) -
         std::bit_cast<std::int64_t>(math::kRounder);
}

/// Returns the total absolute pull and the total weight.
template <bool kCounts>
std::array<std::int64_t, 2> quantise_block(const double* __restrict pulls,
                                           const double* __restrict weights,
                                           std::span<const double> row_weights, double scale,
                                           SumCell* __restrict out) {
  return simd::vectorised([=](auto /*target*/) {
    std::int64_t total_pull = 0;
    std::int64_t total_weight = 0;
    for (std::size_t i = 0; i < row_weights.size(); ++i) {
      const auto units = [&](double value) STURDYBOOST_INLINE {
        return to_integer((kCounts ? rounded(value * scale) : value * scale) * row_weights[i]);
      };
      const std::int64_t pull = units(pulls[i]);
      const std::int64_t weight = units(weights[i]);
      out[i] = std::bit_cast<SumCell>((std::bit_cast<std::uint64_t>(pull) << 32U) + weight);
      total_pull += std::abs(pull);
      total_weight += weight;
    }
    return std::array{total_pull, total_weight};
  });
}

}  // namespace

Gradients::Gradients(std::span<const double> row_weights, std::size_t planes, bool joint,
                     const Context& context)
    : row_weights_(row_weights), planes_(planes), cells_(row_weights.size() * planes) {
  const double total = total_weight(context, row_weights);
  weights_are_counts_ =
      total <= 0x1p22 &&
      max_rows(context, row_weights.size(), [=](std::size_t row) STURDYBOOST_INLINE {
        return std::abs(row_weights[row] - rounded(row_weights[row]));
      }) == 0;
  next_scales_.assign(joint ? 1 : planes, kAimedSize / total);
  scales_ = next_scales_;
}

void Gradients::compute(const Fill& fill, const Context& context) {
  constexpr int kMostAttempts = 100;
  std::vector<int> overshoots(targets());
  for (int attempt = 0;; ++attempt) {
    scales_ = next_scales_;
    const std::vector<std::int64_t> sizes = quantise(fill, context);
    bool settled = true;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const auto size = static_cast<double>(sizes[i]);
      next_scales_[i] = std::min(scales_[i] * kAimedSize / std::max(size, 1.0), kLargestScale);
      // Overshooting twice running means that a row reached the bound, and may be far beyond it.
      overshoots[i] = size >= 0x1p32 ? overshoots[i] + 1 : 0;
      if (overshoots[i] > 1) next_scales_[i] *= 0x1p-16;
      const bool precise = size >= kSmallestSize || scales_[i] == kLargestScale;
      settled = settled && size <= kLargestSize && (precise || attempt >= kMostAttempts);
    }
    if (settled) return;
  }
}

std::vector<std::int64_t> Gradients::quantise(const Fill& fill, const Context& context) {
  const std::size_t rows = row_weights_.size();
  const auto quantise_stripe = [&](RowRange stripe, std::int64_t* totals) {
    Buffer<double> pulls(planes_ * kBlockRows);
    Buffer<double> weights(planes_ * kBlockRows);
    for_each_block(stripe, [&](RowRange block) {
      fill(block, pulls.data(), weights.data());
      for (std::size_t plane = 0; plane < planes_; ++plane) {
        const auto sums =
            (weights_are_counts_
                 ? quantise_block<true>
                 : quantise_block<false>)(&pulls[plane * kBlockRows], &weights[plane * kBlockRows],
                                          row_weights_.subspan(block.begin, block.size()),
                                          scales_[plane % targets()],
                                          &cells_[plane * rows + block.begin]);
        totals[2 * plane] += sums[0];
        totals[2 * plane + 1] += sums[1];
      }
    });
  };
  totals_ =
      sum_stripes(context, rows, 2.0 * static_cast<double>(planes_), 2 * planes_, quantise_stripe);
  std::vector<std::int64_t> sizes(targets());
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    sizes[i / 2 % targets()] = std::max(sizes[i / 2 % targets()], totals_[i]);
  }
  return sizes;
}

GradientPlanes Gradients::target(std::size_t index) const {
  GradientPlanes target{{}, scales_[index]};
  for (std::size_t plane = index; plane < planes_; plane += targets()) {
    target.planes.push_back(&cells_[plane * row_weights_.size()]);
    target.weight += static_cast<double>(totals_[2 * plane + 1]);
  }
  return target;
}

}  // namespace sturdyboost

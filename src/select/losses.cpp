#include "select/losses.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/link.hpp"
#include "support/math.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {

Scorer::Scorer(std::span<const std::int32_t> labels, std::span<const double> weights,
               Context context)
    : labels_(labels),
      weights_(weights),
      context_(std::move(context)),
      total_(sturdyboost::total_weight(context_, weights)) {}

double Scorer::error(const Scores& scores) const {
  if (total_ == 0) return 0;
  const auto wrongness = [&](RowRange block, double* out) {
    lead_block(scores, labels_, block, out);
    simd::for_each(block.size(), [out](std::size_t i) STURDYBOOST_INLINE {
      out[i] = (out[i] < 0 ? 0.5 : 0.0) + (out[i] <= 0 ? 0.5 : 0.0);
    });
  };
  return weighted_sum(context_, weights_, 1 / total_, static_cast<double>(scores.outputs()),
                      wrongness);
}

double Scorer::log_loss(const Scores& scores, double sharpness, double doubt) const {
  if (total_ == 0) return 0;
  const std::size_t classes = std::max<std::size_t>(scores.outputs(), 2);
  const auto losses = [&](RowRange block, double* out) {
    Buffer<double> chances(classes * kBlockRows);
    softmax_block(scores, block, sharpness, chances.data());
    for (std::size_t i = 0; i < block.size(); ++i) {
      out[i] = chances[labels_[block.begin + i] * kBlockRows + i];
    }
    simd::for_each(block.size(), [=](std::size_t i) STURDYBOOST_INLINE {
      out[i] = (doubt - 1) * math::log(out[i]);
    });
    for (std::size_t k = 0; k < classes && doubt > 0; ++k) {
      simd::for_each(block.size(),
                     [out, chance = &chances[k * kBlockRows],
                      share = doubt / static_cast<double>(classes)](std::size_t i)
                         STURDYBOOST_INLINE { out[i] -= share * math::log(chance[i]); });
    }
  };
  return weighted_sum(context_, weights_, 1 / total_, 2.0 * static_cast<double>(classes), losses);
}

double Scorer::log_loss(const Scores& scores, const LabelLikelihood& label_likelihood) const {
  if (total_ == 0) return 0;
  const std::size_t classes = std::max<std::size_t>(scores.outputs(), 2);
  const auto losses = [&](RowRange block, double* out) {
    Buffer<double> chances(classes * kBlockRows);
    softmax_block(scores, block, 1, chances.data());
    label_likelihood.update(block, chances.data(), chances.data(), out);
    simd::for_each(block.size(),
                   [=](std::size_t i) STURDYBOOST_INLINE { out[i] = -math::log(out[i]); });
  };
  return weighted_sum(context_, weights_, 1 / total_, 3.0 * static_cast<double>(classes), losses);
}

std::vector<double> capped_weights(std::span<const double> weights, const Context& context) {
  std::vector<double> capped(weights.begin(), weights.end());
  std::int64_t rows = std::ssize(capped) - std::ranges::count(capped, 0.0);
  context.sum_over_team({&rows, 1});
  const double share = std::max(0.03, 4 / static_cast<double>(std::max<std::int64_t>(rows, 1)));
  // Each cut lowers the total, and so the cap.
  for (int pass = 0; pass < 4; ++pass) {
    const double cap = share * total_weight(context, capped);
    for (double& weight : capped) weight = std::min(weight, cap);
  }
  return capped;
}

std::vector<double> class_weights(std::span<const std::int32_t> labels, std::size_t classes,
                                  std::span<const double> weights, const Context& context) {
  const double unit = unit_for_shares(context, weights);
  const auto totals =
      sum_stripes(context, labels.size(), 1, classes, [&](RowRange stripe, std::int64_t* out) {
        for (std::size_t row = stripe.begin; row < stripe.end; ++row) {
          out[labels[row]] += to_fixed(weights[row] * unit);
        }
      });
  std::vector<double> result(classes);
  std::ranges::transform(totals, result.begin(),
                         [unit](std::int64_t total) { return from_fixed(total) / unit; });
  return result;
}

}  // namespace sturdyboost

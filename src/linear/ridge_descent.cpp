#include "linear/ridge_descent.hpp"

#include <algorithm>
#include <numeric>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// The `width` totals that `add(block, totals)` builds up. Blocks are summed in order, so the
/// result does not depend on the threads.
template <class Add>
std::vector<double> sum_in_order(const Lanes& like, std::size_t width, const Context& context,
                                 const Add& add) {
  std::vector<double> partial(divide_up(like.rows(), kBlockRows) * width);
  parallel_blocks(context, like.rows(), static_cast<double>(like.stride()),
                  [&](RowRange block) { add(block, &partial[block.begin / kBlockRows * width]); });
  std::vector<double> totals(width);
  for (std::size_t i = 0; i < partial.size(); ++i) totals[i % width] += partial[i];
  return totals;
}

/// Each lane's sum of `term(row, lane)`, which gives a vector.
template <class Term>
std::vector<double> sum_lanes(const Lanes& like, const Context& context, const Term& term) {
  return sum_in_order(like, like.stride(), context, [&](RowRange block, double* totals) {
    simd::vectorised([&](auto /*isa*/) {
      for (std::size_t lane = 0; lane < like.stride(); lane += Lanes::kPerVector) {
        simd::Floats sum{};
        for (std::size_t row = block.begin; row < block.end; ++row) term(row, lane, sum);
        for (std::size_t i = 0; i < Lanes::kPerVector; ++i) totals[lane + i] = sum[i];
      }
    });
  });
}

std::vector<float> by_lane(std::span<const double> by_fold, const FoldedRows& rows) {
  std::vector<float> values(round_up(rows.lanes(), Lanes::kPerVector));
  for (std::size_t lane = 0; lane < rows.lanes(); ++lane)
    values[lane] = static_cast<float>(by_fold[lane / rows.outputs()]);
  return values;
}

}  // namespace

RidgeDescent::RidgeDescent(Gram& gram, float constant, const FoldedRows& rows,
                           std::span<const double> prior, const Context& context)
    : gram_(&gram),
      constant_square_(constant * constant),
      rows_(&rows),
      context_(&context),
      last_norms_(rows.fold_count) {
  for (Lanes* each :
       {&shares_, &scores_, &chances_, &slopes_, &slope_scores_, &direction_, &direction_scores_})
    *each = Lanes(rows.size(), rows.lanes());
  for (std::size_t lane = 0; lane < shares_.stride(); ++lane)
    prior_.push_back(static_cast<float>(prior[lane % prior.size()]));
}

void RidgeDescent::descend(double penalty) {
  constexpr int kMostSteps = 25;
  constexpr double kSmallShare = 0.06;
  double fallen = 0;
  for (int steps = 0, idle = 0; steps < kMostSteps && idle < 2; ++steps) {
    context_->checkpoint();
    const double fall = step(static_cast<float>(penalty), steps == 0);
    fallen += fall;
    idle = fall <= kSmallShare * fallen ? idle + 1 : 0;
  }
}

double RidgeDescent::step(float penalty, bool is_first) {
  find_slopes(penalty);
  const std::vector<double> norms = inner_products(slopes_, slope_scores_);
  std::vector<double> kept(norms.size());
  for (std::size_t fold = 0; fold < norms.size() && !is_first; ++fold)
    kept[fold] =
        last_norms_[fold] > 0 ? std::clamp(norms[fold] / last_norms_[fold], 0.0, 100.0) : 0;
  last_norms_ = norms;
  const std::vector<double> downhill(norms.size(), -1);
  blend(direction_, kept, slopes_, downhill);
  blend(direction_scores_, kept, slope_scores_, downhill);

  // One Newton step along each fold's direction.
  const std::vector<double> rises = inner_products(slopes_, direction_scores_);
  const std::vector<double> sizes = inner_products(direction_, direction_scores_);
  std::vector<double> lengths = curvatures();
  double fall = 0;
  for (std::size_t fold = 0; fold < lengths.size(); ++fold) {
    const double curvature = lengths[fold] + penalty * std::max(sizes[fold], 0.0);
    lengths[fold] = curvature > 1e-20 ? -rises[fold] / curvature : 0;
    fall -= lengths[fold] * rises[fold] / 2;
  }
  const std::vector<double> whole(norms.size(), 1);
  blend(shares_, whole, direction_, lengths);
  blend(scores_, whole, direction_scores_, lengths);
  return fall;
}

void RidgeDescent::find_slopes(float penalty) {
  const std::size_t outputs = rows_->outputs();
  const std::size_t stride = scores_.stride();
  const std::size_t first_class = rows_->classes - outputs;
  parallel_blocks(*context_, rows_->size(), 4.0 * stride, [&](RowRange block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t lane = 0; lane < stride; ++lane)
        chances_[row][lane] = prior_[lane] + scores_[row][lane];
    }
    simd::for_each(block.size() * stride,
                   [odds = chances_[block.begin]](std::size_t i) STURDYBOOST_INLINE {
                     odds[i] = static_cast<float>(math::exp(math::clamp(odds[i], 60)));
                   });
    for (std::size_t row = block.begin; row < block.end; ++row) {
      const std::size_t label = rows_->labels[row];
      for (std::size_t fold = 0; fold < rows_->fold_count; ++fold) {
        const std::size_t first = fold * outputs;
        float* const chance = chances_[row] + first;
        const float scale = 1 / std::accumulate(chance, chance + outputs, outputs == 1 ? 1.F : 0.F);
        const auto weight = static_cast<float>(fold == rows_->folds[row] ? 0 : rows_->weights[row]);
        for (std::size_t k = 0; k < outputs; ++k) {
          chance[k] *= scale;
          slopes_[row][first + k] = weight * (chance[k] - (first_class + k == label ? 1.F : 0.F)) +
                                    penalty * shares_[row][first + k];
        }
      }
    }
  });
  gram_->multiply(slopes_, slope_scores_, *context_);
  if (constant_square_ == 0) return;
  const std::vector<double> constants = totals(slopes_);
  parallel_blocks(*context_, rows_->size(), 1.0 * stride, [&](RowRange block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t lane = 0; lane < stride; ++lane)
        slope_scores_[row][lane] += constant_square_ * static_cast<float>(constants[lane]);
    }
  });
}

std::vector<double> RidgeDescent::curvatures() const {
  // Where a model is sure, the loss bends much more a little further on than it does here.
  constexpr float kLeastBend = 0.002F;
  const std::size_t outputs = rows_->outputs();
  return sum_in_order(scores_, rows_->fold_count, *context_, [&](RowRange block, double* totals) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t fold = 0; fold < rows_->fold_count; ++fold) {
        if (fold == rows_->folds[row]) continue;
        float mean = 0;
        float square = 0;
        for (std::size_t lane = fold * outputs; lane < (fold + 1) * outputs; ++lane) {
          const float change = direction_scores_[row][lane];
          mean += chances_[row][lane] * change;
          square += (chances_[row][lane] + kLeastBend) * change * change;
        }
        totals[fold] += rows_->weights[row] * (square - mean * mean);
      }
    }
  });
}

std::vector<double> RidgeDescent::totals(const Lanes& values) const {
  return sum_lanes(values, *context_,
                   [&](std::size_t row, std::size_t lane, simd::Floats& sum)
                       STURDYBOOST_INLINE { sum += simd::load<simd::Floats>(values[row] + lane); });
}

std::vector<double> RidgeDescent::inner_products(const Lanes& left, const Lanes& right) const {
  const std::vector<double> sums =
      sum_lanes(left, *context_,
                [&](std::size_t row, std::size_t lane, simd::Floats& sum) STURDYBOOST_INLINE {
                  sum += simd::load<simd::Floats>(left[row] + lane) *
                         simd::load<simd::Floats>(right[row] + lane);
                });
  std::vector<double> products(rows_->fold_count);
  for (std::size_t lane = 0; lane < rows_->lanes(); ++lane)
    products[lane / rows_->outputs()] += sums[lane];
  return products;
}

void RidgeDescent::blend(Lanes& target, std::span<const double> own, const Lanes& other,
                         std::span<const double> factors) const {
  const std::vector<float> kept = by_lane(own, *rows_);
  const std::vector<float> added = by_lane(factors, *rows_);
  parallel_blocks(*context_, target.rows(), 0.3 * target.stride(), [&](RowRange block) {
    simd::vectorised([&](auto /*isa*/) {
      using simd::Floats, simd::load;
      for (std::size_t row = block.begin; row < block.end; ++row) {
        for (std::size_t lane = 0; lane < kept.size(); lane += Lanes::kPerVector) {
          simd::store(target[row] + lane,
                      load<Floats>(&kept[lane]) * load<Floats>(target[row] + lane) +
                          load<Floats>(&added[lane]) * load<Floats>(other[row] + lane));
        }
      }
    });
  });
}

}  // namespace sturdyboost

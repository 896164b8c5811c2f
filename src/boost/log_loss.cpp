#include "boost/log_loss.hpp"

#include <algorithm>
#include <array>

#include "model/link.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

STURDYBOOST_INLINE inline void write_derivatives(double target, double chance, double limit,
                                                 double& pull, double& weight) {
  constexpr double kLeastCurvature = 1e-10;
  weight = math::max(chance * (1 - chance), kLeastCurvature);
  pull = math::clamp(target - chance, limit * weight);
}

}  // namespace

LogLoss::LogLoss(const Problem& problem, const Matrix& noise, double response_limit)
    : labels_(problem.labels), classes_(problem.classes.size()), response_limit_(response_limit) {
  if (!noise.empty()) label_likelihood_.emplace(noise, problem.labels, problem.verified);
}

std::vector<double> LogLoss::prior_scores(const Problem& problem, const Context& context) {
  constexpr double kAbsentClassWeight = 0.25;
  std::vector<double> scores =
      class_weights(problem.labels, problem.classes.size(), problem.weights, context);
  const double heaviest = std::max(std::ranges::max(scores), kAbsentClassWeight);
  for (double& score : scores)
    score = math::log((score > 0 ? score : kAbsentClassWeight) / heaviest);
  return scores.size() == 2 ? std::vector{scores[1] - scores[0]} : scores;
}

void LogLoss::differentiate(const Scores& scores, RowRange block, double* pulls,
                            double* weights) const {
  const std::size_t outputs = scores.outputs();
  const double limit = response_limit_;
  if (outputs == 1 && !label_likelihood_) {
    simd::for_each(block.size(), [=, score = scores[0] + block.begin,
                                  label = &labels_[block.begin]](std::size_t i) STURDYBOOST_INLINE {
      write_derivatives(label[i], math::sigmoid(score[i]), limit, pulls[i], weights[i]);
    });
    return;
  }
  // The caller's arrays have room for a plane for each class, except with two classes.
  std::array<double, 4 * kBlockRows> two_classes;
  double* const chances = outputs == 1 ? two_classes.data() : weights;
  double* const targets = outputs == 1 ? &two_classes[2 * kBlockRows] : pulls;
  softmax_block(scores, block, 1, chances);
  write_targets(block, chances, targets);
  const std::size_t skipped = outputs == 1 ? kBlockRows : 0;
  for (std::size_t first = 0; first < outputs * kBlockRows; first += kBlockRows) {
    simd::for_each(block.size(), [=](std::size_t i) STURDYBOOST_INLINE {
      write_derivatives(targets[skipped + first + i], chances[skipped + first + i], limit,
                        pulls[first + i], weights[first + i]);
    });
  }
}

void LogLoss::write_targets(RowRange block, const double* chances, double* out) const {
  if (label_likelihood_) {
    std::array<double, kBlockRows> label_chances;
    return label_likelihood_->update(block, chances, out, label_chances.data());
  }
  for (std::size_t k = 0; k < classes_; ++k) std::fill_n(out + k * kBlockRows, block.size(), 0.0);
  for (std::size_t i = 0; i < block.size(); ++i) out[labels_[block.begin + i] * kBlockRows + i] = 1;
}

}  // namespace sturdyboost

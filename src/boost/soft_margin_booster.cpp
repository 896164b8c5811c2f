#include "boost/soft_margin_booster.hpp"

#include <array>
#include <utility>

#include "boost/distribution.hpp"
#include "support/math.hpp"
#include "support/solvers.hpp"

namespace sturdyboost {
namespace {

constexpr double kShortestStep = 1e-9;
constexpr double kLongestStep = 12;

}  // namespace

SoftMarginBooster::SoftMarginBooster(const Problem& problem, double mistrust,
                                     const TreeOptions& tree, const Context& context)
    : Booster(problem, {0.0}, context),
      mistrust_(mistrust),
      learner_(problem, tree, context),
      total_weight_(total_weight(context, problem.weights)),
      weights_(problem.rows(), 1.0),
      influence_(problem.rows()) {}

std::optional<Status> SoftMarginBooster::step() {
  BaseClassifier found = learner_.fit([this](RowRange block, double* out) {
    simd::for_each(block.size(), [out, weight = &weights_[block.begin]](std::size_t i)
                                     STURDYBOOST_INLINE { out[i] = math::log(weight[i]); });
  });
  if (!found.has_edge()) return Status::kNoEdge;

  const Scores& votes = learner_.votes(found.tree);
  const auto after = [&](double weight) {
    return Distribution(
        problem_.weights,
        [&](RowRange block, double* out) { write_log_weights(votes, weight, block, out); },
        context_);
  };
  const double step = find_minimum([&](double weight) { return after(weight).log_total; },
                                   kShortestStep, kLongestStep)
                          .x;
  const std::vector<double> shares = after(step).shares;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    influence_[row] += step * weights_[row];
    weights_[row] =
        problem_.weights[row] > 0 ? shares[row] * total_weight_ / problem_.weights[row] : 0;
  }
  total_vote_ += step;
  add_vote(std::move(found.tree), step, found.error);
  // The penalty can keep even a perfect tree's step short.
  return found.is_perfect() && training_error() == 0 ? std::optional(Status::kPerfect)
                                                     : std::nullopt;
}

void SoftMarginBooster::write_log_weights(const Scores& votes, double weight, RowRange block,
                                          double* out) const {
  std::array<double, kBlockRows> moves;
  margin_block(votes, problem_.labels, block, moves.data());
  margin_block(fit_.scores, problem_.labels, block, out);
  simd::for_each(
      block.size(),
      [=, move = moves.data(), so_far = &influence_[block.begin], now = &weights_[block.begin],
       credit = mistrust_ / (total_vote_ + weight)](std::size_t i) STURDYBOOST_INLINE {
        const double influence = so_far[i] + weight * now[i];
        out[i] = -(out[i] + weight * move[i] + credit * influence * influence);
      });
}

}  // namespace sturdyboost

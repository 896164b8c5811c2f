#include "boost/majority_booster.hpp"

#include <limits>
#include <utility>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

constexpr double kNoWeight = -std::numeric_limits<double>::infinity();

}  // namespace

MajorityBooster::MajorityBooster(const Problem& problem, std::size_t rounds, double advantage,
                                 const TreeOptions& tree, const Context& context)
    : Booster(problem, {0.0}, context),
      rounds_(rounds),
      advantage_(advantage),
      learner_(problem, tree, context) {
  for (std::size_t n = 1; n < rounds; ++n)
    log_factorials_.push_back(log_factorials_.back() + math::log(static_cast<double>(n)));
}

std::vector<double> MajorityBooster::log_weights_by_votes() const {
  const std::size_t cast = fit_.ensemble.rounds();
  const std::size_t later = rounds_ - cast - 1;
  const double log_right = math::log(0.5 + advantage_);
  const double log_wrong = math::log(0.5 - advantage_);
  std::vector<double> levels(cast + 1, kNoWeight);
  for (std::size_t right = 0; right <= std::min(cast, rounds_ / 2); ++right) {
    const std::size_t needed = rounds_ / 2 - right;
    if (needed > later) continue;
    levels[right] = log_factorials_[later] - log_factorials_[needed] -
                    log_factorials_[later - needed] + static_cast<double>(needed) * log_right +
                    static_cast<double>(later - needed) * log_wrong;
  }
  return levels;
}

std::optional<Status> MajorityBooster::step() {
  const std::vector<double> levels = log_weights_by_votes();
  const auto cast = static_cast<double>(fit_.ensemble.rounds());
  const auto log_weights = [&](RowRange block, double* out) {
    margin_block(fit_.scores, problem_.labels, block, out);
    for (double& value : std::span(out, block.size()))
      value = levels[static_cast<std::size_t>((value + cast) / 2)];
  };
  const double undecided =
      weighted_sum(context_, problem_.weights, 1, 2, [&](RowRange block, double* out) {
        log_weights(block, out);
        for (double& value : std::span(out, block.size())) value = value == kNoWeight ? 0 : 1;
      });
  if (undecided == 0) return Status::kFinished;

  BaseClassifier found = learner_.fit(log_weights);
  if (!found.has_edge()) return Status::kNoEdge;
  add_vote(std::move(found.tree), 1, found.error);
  return fit_.ensemble.rounds() == rounds_ ? std::optional(Status::kFinished) : std::nullopt;
}

}  // namespace sturdyboost

#include "boost/damped_booster.hpp"

#include <cmath>
#include <utility>

namespace sturdyboost {

DampedBooster::DampedBooster(const Problem& problem, double damping, const TreeOptions& tree,
                             const Context& context)
    : Booster(problem, {0.0}, context), damping_(damping), learner_(problem, tree, context) {}

std::optional<Status> DampedBooster::step() {
  BaseClassifier found = learner_.fit([this](RowRange block, double* out) {
    margin_block(fit_.scores, problem_.labels, block, out);
    simd::for_each(block.size(), [out, damping = damping_](std::size_t i) STURDYBOOST_INLINE {
      out[i] = -out[i] - damping * std::abs(out[i]);
    });
  });
  if (!found.has_edge()) return Status::kNoEdge;
  found.tree.gate = Damping{damping_};
  add_vote(std::move(found.tree), found.log_odds() / 2, found.error);
  return found.is_perfect() ? std::optional(Status::kPerfect) : std::nullopt;
}

}  // namespace sturdyboost

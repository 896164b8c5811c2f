#include "model/ensemble.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "support/buffer.hpp"

namespace sturdyboost {

void Ensemble::keep_rounds(std::size_t count) {
  trees.resize(trees_before(count));
  round_ends.resize(count);
}

void Ensemble::scale(double factor) {
  for (double& score : base) score *= factor;
  for (Tree& tree : trees) tree.scale(factor);
  for (double& weight : slopes.weights) weight *= factor;
  total_vote *= factor;
}

Ensemble interleave(std::vector<Ensemble> parts) {
  Ensemble sum{std::vector<double>(parts.front().outputs())};
  std::size_t rounds = 0;
  for (const Ensemble& part : parts) {
    std::ranges::transform(sum.base, part.base, sum.base.begin(), std::plus());
    sum.slopes.append(part.slopes);
    rounds = std::max(rounds, part.rounds());
  }
  for (std::size_t round = 0; round < rounds; ++round) {
    for (Ensemble& part : parts) {
      const auto trees_due = [&](std::size_t stage) {
        const std::size_t count = part.trees_before(divide_up(stage * part.rounds(), rounds));
        return part.trees.begin() + static_cast<std::ptrdiff_t>(count);
      };
      std::move(trees_due(round), trees_due(round + 1), std::back_inserter(sum.trees));
    }
    sum.end_round();
  }
  return sum;
}

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "model/slopes.hpp"
#include "tree/tree.hpp"

namespace sturdyboost {

/// Two classes share one score, which favours the second when positive. More have one each.
constexpr std::size_t outputs_for(std::size_t classes) { return classes == 2 ? 1 : classes; }

/// A sum of trees, in rounds, on top of a linear model. All the trees have the same kind of gate,
/// or none.
struct Ensemble {
  /// Each output's score before any tree.
  std::vector<double> base;
  std::vector<Tree> trees = {};
  /// How many trees there are after each round.
  std::vector<std::size_t> round_ends = {};
  /// Where trees vote, the greatest lead that one class can have over another. Otherwise 0.
  double total_vote = 0;
  Slopes slopes = {};

  [[nodiscard]] std::size_t outputs() const { return base.size(); }
  [[nodiscard]] std::size_t rounds() const { return round_ends.size(); }
  [[nodiscard]] bool is_gated() const { return !trees.empty() && trees.front().gate.index() > 0; }
  [[nodiscard]] std::size_t trees_before(std::size_t round) const {
    return round == 0 ? 0 : round_ends[round - 1];
  }
  /// The trees of the rounds from `first` up to `end`.
  [[nodiscard]] std::span<const Tree> between(std::size_t first, std::size_t end) const {
    return std::span(trees).subspan(trees_before(first), trees_before(end) - trees_before(first));
  }

  void end_round() { round_ends.push_back(trees.size()); }
  void keep_rounds(std::size_t count);
  void scale(double factor);
};

/// The sum of ensembles with the same outputs. Each is spread evenly over the longest one's rounds,
/// so that any stage of the sum holds the same share of every part.
Ensemble interleave(std::vector<Ensemble> parts);

}  // namespace sturdyboost

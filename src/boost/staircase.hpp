#pragma once

// One feature's effect as a tree, so that an additive model is still a sum of trees.

#include <sturdyboost/matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "tree/tree.hpp"

namespace sturdyboost {

/// A tree that tests one feature. Its values are 0.
struct Stairs {
  Tree tree;
  std::vector<std::size_t> leaf_of_bin;
};

/// Whether a number's stair, which began at bin `first`, ends with bin `last`.
using StairEnd = std::function<bool(std::size_t first, std::size_t last)>;

/// Each category and the missing value have a leaf of their own. `rows` has the weight in each
/// bin; if only one has any, there are no stairs.
std::optional<Stairs> build_stairs(const BinnedData& data, std::uint32_t feature,
                                   std::span<const std::int64_t> rows, std::size_t width,
                                   const StairEnd& ends);

/// A tree that follows `scores`, which are bins by outputs, in a few stairs.
std::optional<Tree> staircase_through(const BinnedData& data, std::uint32_t feature,
                                      std::span<const std::int64_t> rows, const Matrix& scores);

}  // namespace sturdyboost

#pragma once

#include <cstddef>

#include "boost/node_split.hpp"

namespace sturdyboost {

/// MMM (Kalai and Servedio 2005, after Mansour and McAllester), for two classes. It grows a
/// branching program by splitting the most impure leaf and then merging leaves that are alike, and
/// leaves a leaf alone once flipped labels can account for its impurity.
BoosterFit split_and_merge(const Problem& problem, const BranchingOptions& options,
                           std::size_t most_splits, const Context& context);

}  // namespace sturdyboost

#pragma once

#include <vector>

#include "noise/committee.hpp"

namespace sturdyboost {

/// The members that suit texts, vectors and wide tables. They are fitted once, to the labels as
/// given, and sit on every committee.
struct LinearMembers {
  /// Each summary's own opinion, and a ridge regression if there are many numeric columns.
  std::vector<CrossFit> fits;
  /// False if trees would have nothing to add.
  bool needs_trees = true;
};

LinearMembers fit_linear_members(const Problem& problem, const SturdyOptions& options,
                                 const Context& context);

}  // namespace sturdyboost

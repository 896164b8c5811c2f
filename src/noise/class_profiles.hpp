#pragma once

#include <cstdint>

#include "noise/cross_fit.hpp"

namespace sturdyboost {

/// What the distribution of a number is fitted to.
enum class NumberScale : std::uint8_t { kRanks, kValues };

/// Scores each row by how typical it is of each class, one feature at a time.
///
/// This is naive Bayes, with a Student's t for each number. It is refitted to the classes that it
/// believes rather than to the labels, after Lawrence and Schölkopf (2001). It predicts labels
/// worse than trees do, but it cannot learn that a region of one class is labelled as another, so
/// it sees mistakes that they copy. Each feature's effect is held as one tree.
CrossFit cross_fit_profiles(const Problem& problem, const Folds& folds, NumberScale scale,
                            const Context& context);

}  // namespace sturdyboost

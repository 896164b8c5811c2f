#pragma once

#include <cstdint>
#include <span>

#include "select/problem.hpp"

namespace sturdyboost {

/// Gives one key to each huddle of near copies, such as a record that was oversampled with jitter.
///
/// A huddle is a few rows that lie far closer to each other than to any other row. Chance makes
/// some, so the keys change only if huddles are common and share labels more than neighbours do.
/// Tables of more than 65,536 rows are left as they are.
void join_near_copies(std::span<std::uint64_t> keys, const Problem& problem,
                      const Context& context);

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/train.hpp>

#include "review/beliefs.hpp"
#include "review/ledger.hpp"

namespace sturdyboost {

/// Trains on each row's likeliest class, weighed by how sure that is. `settings` are the first
/// fit's.
Model refit_on_beliefs(const Ledger& ledger, const Beliefs& beliefs, TrainSettings settings,
                       const Runtime& runtime);

}  // namespace sturdyboost

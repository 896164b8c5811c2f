#pragma once

#include <sturdyboost/audit.hpp>

#include <string>

#include "noise/noise_facts.hpp"

namespace sturdyboost {

/// An audit's rate, interval and matrix in a few plain sentences. `overlap` is the share of rows
/// that the model would expect to get wrong even if all labels were right.
std::string verdict(const Audit& audit, const NoiseFacts& facts, double overlap);

}  // namespace sturdyboost

#pragma once

// The options that boosters share, each with the function that reads them back.

#include <cstdint>
#include <vector>

#include "boost/booster.hpp"
#include "boost/newton_booster.hpp"
#include "methods/settings.hpp"
#include "tree/tree_options.hpp"

namespace sturdyboost {

using OptionSpecs = std::vector<OptionSpec>;

OptionSpecs operator+(OptionSpecs first, const OptionSpecs& second);

inline constexpr Range kRoundsAllowed{1, 1'000'000};

/// The limits on rounds and on each tree.
OptionSpecs boosting_options(std::int64_t rounds, std::int64_t leaves);
RoundLimits round_limits(const Settings& settings);
/// It also reads `criterion_option` and `base_option`, if the method has those.
TreeOptions tree_options(const Settings& settings);

OptionSpec learning_rate_option(double preset);
OptionSpec criterion_option();
OptionSpec base_option();
/// For a method whose scores are not log-odds.
OptionSpec calibrate_option();

/// What Newton steps need beyond `boosting_options`.
OptionSpecs newton_step_options(double l2);
NewtonOptions newton_options(const Settings& settings, const Problem& problem,
                             const Context& context);

}  // namespace sturdyboost

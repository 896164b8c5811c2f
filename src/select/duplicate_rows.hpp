#pragma once

// A row's pattern is its bins in all features: rows with one pattern are alike to every tree.

#include <cstdint>
#include <vector>

#include "data/binned_data.hpp"
#include "support/context.hpp"

namespace sturdyboost {

/// A hash of each row's pattern.
std::vector<std::uint64_t> pattern_hashes(const BinnedData& data, const Context& context);

/// Each row's place along one of a few axes, each the sum of a share of the features. Rows with
/// like patterns lie close together.
std::vector<std::uint64_t> pattern_coordinates(const BinnedData& data, std::size_t axis,
                                               std::size_t axes, const Context& context);

/// With a greater logarithm of expected repeats, equal rows are no surprise.
inline constexpr double kLogPlausibleRepeats = -2.3;

/// For each row, the logarithm of how many rows would have its pattern if features were
/// independent.
std::vector<double> log_expected_repeats(const BinnedData& data, const Context& context);

}  // namespace sturdyboost

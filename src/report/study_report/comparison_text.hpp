#pragma once

#include <sturdyboost/compare.hpp>

#include <string>
#include <vector>

/// Rank statistics in words and cells, for the terminal and the report alike.
namespace sturdyboost {

struct RankText {
  const RankTest* test;
  std::string heading;
  /// A header, then a row for each method.
  std::vector<std::vector<std::string>> table;
  std::vector<std::string> statistics;
};

/// One entry for each way of forming blocks; just one if there is a single noise rate.
std::vector<RankText> describe(const Comparison& comparison);

std::string comparison_text(const Comparison& comparison);

}  // namespace sturdyboost

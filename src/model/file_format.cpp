#include "model/file_format.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

namespace sturdyboost::file_format {

void refuse(std::string_view fault) {
  throw InputError(fmt::format("the model file is damaged: {}", fault));
}

std::vector<std::uint8_t> left_positions(const Rule& rule) {
  std::vector<std::uint8_t> positions;
  for (unsigned bin = 1; bin <= kValueBins; ++bin) {
    if (rule.left_bins.contains(bin)) positions.push_back(bin - 1);
  }
  return positions;
}

void set_left_positions(std::span<const std::uint8_t> positions, Rule& rule) {
  rule.categorical = true;
  if (rule.missing_left) rule.left_bins.insert(kMissingBin);
  for (const unsigned position : positions) {
    require(position < kValueBins, "a split's category is out of range");
    rule.left_bins.insert(position + 1);
  }
}

}  // namespace sturdyboost::file_format

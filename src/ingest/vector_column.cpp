#include "ingest/vector_column.hpp"

#include "support/wording.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdyboost {

Column vector_column(std::string name, NumberLists lists) {
  auto& [numbers, lengths] = lists;
  const auto first = std::ranges::find_if(lengths, [](std::int32_t length) { return length > 0; });
  const std::size_t width = first == lengths.end() ? 1 : *first;
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    if (lengths[row] == 0 || std::cmp_equal(lengths[row], width)) continue;
    throw InputError(fmt::format(
        "column {} has a list of {} in row {} but of {} in row {}; give them one length, or leave "
        "it out",
        in_quotes(name), counted(width, "number"), first - lengths.begin() + 1, lengths[row],
        row + 1));
  }
  if (numbers.size() == lengths.size() * width || width > limits::kVectorWidth)
    return Column::vectors(std::move(name), std::move(numbers), width);
  std::vector<float> spaced(lengths.size() * width, NAN);
  for (std::size_t row = 0, taken = 0; row < lengths.size(); taken += lengths[row++])
    std::copy_n(numbers.data() + taken, lengths[row], &spaced[row * width]);
  return Column::vectors(std::move(name), std::move(spaced), width);
}

}  // namespace sturdyboost

#include "model/slopes.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <array>
#include <list>

#include "support/text.hpp"

namespace sturdyboost {

void Slopes::append(const Slopes& more) {
  ramps.insert(ramps.end(), more.ramps.begin(), more.ramps.end());
  weights.insert(weights.end(), more.weights.begin(), more.weights.end());
}

// Every row adds its terms in the order of the ramps, however the columns are stored.
void Slopes::add(std::span<const Column* const> columns, Scores& scores, std::size_t first_row,
                 const Context& context) const {
  if (empty()) return;
  std::list<Column> parsed;
  std::vector<const Column*> own;
  for (const Ramp& ramp : ramps) {
    const Column* const column = columns[ramp.feature];
    own.push_back(is_measured(column->kind()) ? column : &parsed.emplace_back(as_numbers(*column)));
  }
  const std::size_t outputs = scores.outputs();
  const auto add_sparse = [&](std::size_t i, const Column::Sparse& entries, RowRange block) {
    auto row = std::ranges::lower_bound(entries.indices, static_cast<std::int32_t>(block.begin));
    for (; row != entries.indices.end() && std::cmp_less(*row, block.end); ++row) {
      const double height = ramps[i].at(entries.values[row - entries.indices.begin()]);
      for (std::size_t k = 0; k < outputs; ++k)
        scores[k][first_row + *row] += weights[i * outputs + k] * height;
    }
  };
  const auto add_dense = [&](std::size_t i, RowRange block) {
    std::array<double, kBlockRows> heights;
    own[i]->read(block.begin, std::span(heights).first(block.size()));
    simd::for_each(block.size(), [ramp = ramps[i], height = heights.data()](std::size_t row)
                                     STURDYBOOST_INLINE { height[row] = ramp.at(height[row]); });
    for (std::size_t k = 0; k < outputs; ++k) {
      simd::for_each(block.size(), [weight = weights[i * outputs + k], height = heights.data(),
                                    score = scores[k] + first_row + block.begin](std::size_t row)
                                       STURDYBOOST_INLINE { score[row] += weight * height[row]; });
    }
  };
  const double row_cost = static_cast<double>(ramps.size()) * (1 + 0.2 * outputs);
  parallel_blocks(context, own.front()->rows(), row_cost, [&](RowRange block) {
    context.checkpoint();
    for (std::size_t i = 0; i < ramps.size(); ++i) {
      const Column::Sparse* const entries = own[i]->sparse();
      entries != nullptr&& ramps[i].at(0) == 0 ? add_sparse(i, *entries, block)
                                               : add_dense(i, block);
    }
  });
}

Column as_numbers(const Column& column) {
  if (is_measured(column.kind())) return column;
  if (!is_coded(column.kind())) {
    throw InputError(fmt::format("column {} held numbers in training, but now holds vectors",
                                 in_quotes(column.name())));
  }
  std::vector<double> values(column.rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::string_view text = column.string_at(row);
    const std::optional<double> number = text.empty() ? NAN : parse_number(text);
    if (!number) {
      throw InputError(fmt::format("column {} held numbers in training, but row {} has {}",
                                   in_quotes(column.name()), row + 1, in_quotes(text)));
    }
    values[row] = *number;
  }
  return Column::numbers(column.name(), std::move(values));
}

}  // namespace sturdyboost

#include "review/row_kernel.hpp"

#include <algorithm>
#include <utility>

#include "model/model_data.hpp"
#include "support/buffer.hpp"

namespace sturdyboost {
namespace {

/// The first model learnt from wrong labels, so a feature that it passed over may still matter.
std::vector<WeightedColumn> weighted_columns(const Table& table, const Model& model) {
  const std::vector<const Column*> columns = model.data().schema.columns_in(table);
  const auto used = static_cast<double>(columns.size() - std::ranges::count(columns, nullptr));
  std::vector<WeightedColumn> weighted;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] != nullptr)
      weighted.push_back({columns[i], (1 / used + model.importances()[i]) / 2});
  }
  return weighted;
}

}  // namespace

RowKernel::RowKernel(const Table& table, const Model& model, const Matrix& held_out,
                     const Context& context)
    : rows_(held_out.rows()),
      features_(weighted_columns(table, model), rows_, context),
      opinions_(RowSpace::of_chances(held_out)) {}

std::vector<SimilarRow> RowKernel::nearest(std::size_t row, std::size_t count) const {
  std::vector<std::pair<double, std::size_t>> others;
  others.reserve(rows_);
  for (std::size_t other = 0; other < rows_; ++other) {
    if (other != row) others.emplace_back(features_.squared_distance(row, other), other);
  }
  count = std::min(count, others.size());
  std::ranges::partial_sort(others, others.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<SimilarRow> similar;
  for (const auto& [squared_distance, other] : std::span(others).first(count))
    similar.push_back({other, std::clamp(1 - squared_distance / 2, 0.0, 1.0)});
  return similar;
}

std::size_t RowKernel::affordable_landmarks() const {
  constexpr std::size_t kMultiplications = 6'000'000'000;
  constexpr std::size_t kOverhead = 16;
  return kMultiplications / rows_ / (features_.width() + 2 * opinions_.width() + kOverhead);
}

RowKernel::Landmarks::Landmarks(const RowKernel& kernel, std::span<const std::size_t> rows)
    : padded_count_(round_up(rows.size(), RowSpace::Landmarks::kLanes)),
      features_(kernel.features_, rows),
      opinions_(kernel.opinions_, rows) {}

void RowKernel::Landmarks::compare(std::size_t row, std::span<float> out) const {
  std::ranges::fill(out, 0.0F);
  features_.add_kernel(row, 1, 1, out);
  opinions_.add_kernel(row, 0.5, 2, out);
}

}  // namespace sturdyboost

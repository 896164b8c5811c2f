#include "review/row_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "features/encoding.hpp"
#include "model/model_data.hpp"

namespace sturdyboost {
namespace {

/// The first model learnt from wrong labels, so a feature that it passed over may still matter. A
/// text shares its weight with the encoder's vectors.
std::vector<WeightedColumn> weighted_columns(const Table& table, const Model& model,
                                             const Context& context) {
  const std::vector<const Column*> columns = model.data().schema.columns_in(table);
  const auto used = static_cast<double>(columns.size() - std::ranges::count(columns, nullptr));
  EncoderName encoder = model.data().summaries.encoder;
  std::vector<WeightedColumn> weighted;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == nullptr) continue;
    const bool is_encoded = columns[i]->kind() == ColumnKind::kText && !encoder.name.empty();
    const double weight = (1 / used + model.importances()[i]) / (is_encoded ? 4 : 2);
    weighted.push_back({*columns[i], weight});
    if (is_encoded) weighted.push_back({encoded(*columns[i], encoder, context), weight});
  }
  return weighted;
}

bool is_free_text(const WeightedColumn& each) { return each.column.kind() == ColumnKind::kText; }

std::vector<WeightedColumn> without_texts(std::vector<WeightedColumn> columns) {
  std::erase_if(columns, is_free_text);
  return columns;
}

}  // namespace

RowKernel::RowKernel(const Table& table, const Model& model, const Matrix& held_out,
                     const Context& context)
    : RowKernel(weighted_columns(table, model, context), held_out, context) {}

RowKernel::RowKernel(const std::vector<WeightedColumn>& columns, const Matrix& held_out,
                     const Context& context)
    : rows_(held_out.rows()),
      features_(without_texts(columns), rows_, context),
      opinions_(RowSpace::of_chances(held_out)) {
  for (const WeightedColumn& each : columns) {
    if (is_free_text(each)) texts_.emplace_back(each, context);
  }
}

std::vector<SimilarRow> RowKernel::nearest(std::size_t row, std::size_t count) const {
  std::vector<double> squared_distances(rows_);
  for (std::size_t other = 0; other < rows_; ++other)
    squared_distances[other] = features_.squared_distance(row, other);
  for (const WordSpace& text : texts_) text.add_squared_distances(row, squared_distances);
  squared_distances[row] = HUGE_VAL;
  std::vector<std::size_t> others(rows_);
  std::iota(others.begin(), others.end(), 0);
  count = std::min(count, rows_ - 1);
  std::ranges::partial_sort(
      others, others.begin() + static_cast<std::ptrdiff_t>(count), {},
      [&](std::size_t other) { return std::pair(squared_distances[other], other); });
  std::vector<SimilarRow> similar;
  for (const std::size_t other : std::span(others).first(count))
    similar.push_back({other, std::clamp(1 - squared_distances[other] / 2, 0.0, 1.0)});
  return similar;
}

std::size_t RowKernel::affordable_landmarks() const {
  constexpr std::size_t kMultiplications = 6'000'000'000;
  constexpr std::size_t kNumbersHeld = 50'000'000;
  constexpr std::size_t kOverhead = 16;
  std::size_t cost = features_.width() + 2 * opinions_.width() + kOverhead;
  std::size_t size = 1;
  for (const WordSpace& text : texts_) {
    // Words are fetched from all over the memory.
    cost += 4 * text.width();
    size += text.landmark_size();
  }
  return std::min(kMultiplications / rows_ / cost, kNumbersHeld / size);
}

RowKernel::Landmarks::Landmarks(const RowKernel& kernel, std::span<const std::size_t> rows,
                                const Context& context)
    : padded_count_(round_up(rows.size(), RowSpace::Landmarks::kLanes)),
      features_(kernel.features_, rows),
      opinions_(kernel.opinions_, rows) {
  for (const WordSpace& text : kernel.texts_) texts_.emplace_back(text, rows, context);
}

void RowKernel::Landmarks::compare(std::size_t row, std::span<float> out) const {
  // Even kindred texts share few words, so their cosines are small.
  constexpr float kWeightOfWords = 8;
  std::ranges::fill(out, 0.0F);
  features_.add_kernel(row, 1, 1, out);
  opinions_.add_kernel(row, 0.5, 2, out);
  for (const WordSpace::Landmarks& text : texts_) text.add_kernel(row, kWeightOfWords, out);
}

}  // namespace sturdyboost

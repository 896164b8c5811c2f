#include "audit/row_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kBuckets = 512;
constexpr std::size_t kSketchedFeatures = 6;

/// 0 for the number 0, which lets a sparse column pass over most rows.
std::uint64_t number_hash(double value, std::size_t position) {
  const float rounded = std::isnan(value) ? NAN : static_cast<float>(value);
  return value == 0 ? 0 : mix(mix(0, position), std::bit_cast<std::uint32_t>(rounded));
}

/// After that of a missing value.
std::vector<std::uint64_t> category_hashes(const Column& column, std::size_t position) {
  std::vector<std::uint64_t> hashes{0};
  for (const std::string& text : column.categories()) {
    std::uint64_t& hash = hashes.emplace_back(mix(1, position));
    for (const char letter : text) hash = mix(hash, static_cast<unsigned char>(letter));
  }
  return hashes;
}

}  // namespace

std::vector<std::uint64_t> row_hashes(std::span<const Column* const> columns, std::size_t rows,
                                      const Context& context) {
  std::vector<std::uint64_t> hashes(rows);
  std::vector<std::pair<std::size_t, std::vector<std::uint64_t>>> dense;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == nullptr) continue;
    const Column::Sparse* const sparse = columns[i]->sparse();
    if (sparse == nullptr) dense.emplace_back(i, category_hashes(*columns[i], i));
    for (std::size_t at = 0; sparse != nullptr && at < sparse->indices.size(); ++at)
      hashes[sparse->indices[at]] += number_hash(sparse->values[at], i);
  }
  parallel_blocks(context, rows, 3.0 * static_cast<double>(dense.size()), [&](RowRange block) {
    std::array<double, kBlockRows> values;
    for (const auto& [position, by_code] : dense) {
      const bool is_category = is_coded(columns[position]->kind());
      columns[position]->read(block.begin, std::span(values).first(block.size()));
      for (std::size_t i = 0; i < block.size(); ++i) {
        hashes[block.begin + i] += is_category ? by_code[static_cast<std::size_t>(values[i] + 1)]
                                               : number_hash(values[i], position);
      }
      for (std::size_t row = block.begin; columns[position]->width() > 0 && row < block.end;
           ++row) {
        for (const float entry : columns[position]->vector_at(row))
          hashes[row] = mix(hashes[row], number_hash(entry, position));
      }
    }
  });
  return hashes;
}

std::vector<std::int64_t> row_sketch(const ModelData& model, const Table& table,
                                     std::span<const std::int32_t> labels, const Context& context) {
  std::vector<std::size_t> features(model.importances.size());
  std::iota(features.begin(), features.end(), 0);
  std::erase_if(features, [&](std::size_t i) { return model.schema.features[i].ignored; });
  std::ranges::stable_sort(features, std::greater(),
                           [&](std::size_t i) { return model.importances[i]; });
  features.resize(std::min(features.size(), kSketchedFeatures));
  const std::vector<const Column*> all = model.schema.columns_in(table);
  std::vector<const Column*> columns;
  columns.reserve(features.size());
  for (const std::size_t feature : features) columns.push_back(all[feature]);

  const std::vector<std::uint64_t> hashes = row_hashes(columns, table.rows(), context);
  std::vector<std::int64_t> counts(kBuckets);
  for (std::size_t row = 0; row < hashes.size(); ++row)
    ++counts[mix(hashes[row], labels[row]) % kBuckets];
  context.sum_over_team(counts);
  return counts;
}

// Pearson's test of homogeneity, on its lower tail.
bool share_rows(std::span<const std::int64_t> one, std::span<const std::int64_t> other) {
  if (one.size() != other.size()) return false;
  const double rows = std::accumulate(one.begin(), one.end(), 0.0);
  const double other_rows = std::accumulate(other.begin(), other.end(), 0.0);
  const double share = rows / (rows + other_rows);
  double statistic = 0;
  double buckets = 0;
  double variance = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    const double both = static_cast<double>(one[i]) + static_cast<double>(other[i]);
    if (both == 0) continue;
    const double gap = static_cast<double>(one[i]) - share * both;
    statistic += gap * gap / (both * share * (1 - share));
    ++buckets;
    variance += 2 + (1 / (share * (1 - share)) - 6) / both;
  }
  constexpr double kFewestRowsToMatch = 20;
  if (statistic == 0 && buckets > 2) return other_rows >= kFewestRowsToMatch;
  return statistic < buckets - 1 - 5 * std::sqrt(std::max(variance, 2.0)) - 2;
}

}  // namespace sturdyboost

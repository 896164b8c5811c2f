#include "data/bin_columns.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

/// Sparse storage pays once a row skips many columns for each one that it visits.
constexpr std::size_t kRowsPerException = 10;
constexpr std::size_t kFewestSparseColumns = 24;

std::optional<Bin> usual_bin(const BinCoder::Reader& reader, std::span<const std::size_t> probes) {
  const Column& column = reader.column();
  if (const Column::Sparse* entries = column.sparse()) {
    if (entries->values.size() * kRowsPerException <= column.rows()) return reader.bin_of(0.0);
    return std::nullopt;
  }
  std::array<std::size_t, kValueBins + 1> counts{};
  std::size_t most = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    most = std::max(most, ++counts[reader.bin_of(column.at(probes[i]))]);
    if ((i + 1 - most) * kRowsPerException > probes.size()) return std::nullopt;
  }
  return static_cast<Bin>(std::ranges::max_element(counts) - counts.begin());
}

void add_exceptions(const BinCoder::Reader& reader, RowRange rows, BinColumns::Exceptions& column) {
  const auto add = [&](std::size_t row, Bin bin) {
    if (bin == column.usual) return;
    column.rows.push_back(static_cast<std::uint32_t>(rows.begin + row));
    column.bins.push_back(bin);
  };
  std::array<Bin, kBlockRows> bins{};
  const Column::Sparse* entries = reader.column().sparse();
  if (entries != nullptr && reader.bin_of(0.0) == column.usual) {
    column.rows.reserve(column.rows.size() + entries->values.size());
    column.bins.reserve(column.rows.capacity());
    for_each_block({0, entries->values.size()}, [&](RowRange block) {
      reader.code(entries->values.subspan(block.begin, block.size()), bins.data());
      for (std::size_t i = 0; i < block.size(); ++i)
        add(entries->indices[block.begin + i], bins[i]);
    });
    return;
  }
  for_each_block({0, rows.size()}, [&](RowRange block) {
    reader.read(block, bins.data());
    for (std::size_t i = 0; i < block.size(); ++i) add(block.begin + i, bins[i]);
  });
}

}  // namespace

BinColumns::BinColumns(std::span<const BinCoder> coders, std::span<const Source> sources,
                       std::span<const std::size_t> source_rows, const Context& context)
    : rows_(std::reduce(source_rows.begin(), source_rows.end())),
      dense_(coders.size()),
      sparse_(coders.size()) {
  std::vector<std::size_t> features;
  for (std::size_t feature = 0; feature < coders.size(); ++feature) {
    if (sources[0][feature] != nullptr) features.push_back(feature);
  }
  Readers readers(coders.size());
  RowRange rows;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const std::size_t feature : features) {
      readers[feature] = coders[feature].reader(*sources[source][feature]);
    }
    rows = {rows.end, rows.end + source_rows[source]};
    if (source == 0) choose_storage(readers, features, rows.size(), context);
    append(readers, features, rows, context);
  }
}

void BinColumns::choose_storage(const Readers& readers, std::span<const std::size_t> features,
                                std::size_t rows, const Context& context) {
  std::vector<std::optional<Bin>> usual(readers.size());
  const std::vector<std::size_t> probes = spread_rows(rows, 500);
  context.parallel_for(features.size(), [&](std::size_t i) {
    usual[features[i]] = usual_bin(readers[features[i]], probes);
  });
  std::size_t sparse_count = usual.size() - std::ranges::count(usual, std::optional<Bin>());
  // A team's histograms are summed cell by cell, so its workers must not choose their own layouts.
  if (sparse_count < kFewestSparseColumns || context.team() != nullptr) sparse_count = 0;

  const std::size_t stride = round_up(rows_, kRowsPerWord);
  storage_ = Buffer<Bin>((features.size() - sparse_count) * stride);
  Bin* next = storage_.data();
  for (const std::size_t feature : features) {
    if (const auto bin = usual[feature]; bin && sparse_count > 0) {
      sparse_[feature].usual = *bin;
    } else {
      dense_[feature] = std::exchange(next, next + stride);
      std::fill(dense_[feature] + rows_, next, kMissingBin);
    }
  }
}

void BinColumns::append(const Readers& readers, std::span<const std::size_t> features,
                        RowRange rows, const Context& context) {
  std::vector<std::size_t> dense;
  std::vector<std::size_t> sparse;
  for (const std::size_t feature : features) {
    (dense_[feature] != nullptr ? dense : sparse).push_back(feature);
  }
  parallel_blocks(context, rows.size(), 3.0 * static_cast<double>(dense.size()),
                  [&](RowRange block) {
                    context.checkpoint();
                    for (const std::size_t feature : dense) {
                      readers[feature].read(block, dense_[feature] + rows.begin + block.begin);
                    }
                  });
  context.parallel_for(sparse.size(), [&](std::size_t i) {
    context.checkpoint();
    add_exceptions(readers[sparse[i]], rows, sparse_[sparse[i]]);
  });
}

const Bin* BinColumns::expand(std::size_t feature, RowRange block, Bin* scratch) const {
  const Exceptions& column = sparse_[feature];
  std::fill_n(scratch, kBlockRows, column.usual);
  auto entry = std::ranges::lower_bound(column.rows, block.begin);
  for (; entry != column.rows.end() && *entry < block.end; ++entry) {
    scratch[*entry - block.begin] = column.bins[entry - column.rows.begin()];
  }
  return scratch;
}

}  // namespace sturdyboost

#include "data/binned_data.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

#include "data/cuts.hpp"

namespace sturdyboost {
namespace {

BinColumns code_tables(const Schema& schema, std::span<const std::vector<double>> cuts,
                       std::span<const Table* const> tables, const Context& context) {
  std::vector<BinCoder> coders;
  coders.reserve(cuts.size());
  for (std::size_t i = 0; i < cuts.size(); ++i) coders.emplace_back(schema.features[i], cuts[i]);
  std::vector<BinColumns::Source> sources;
  std::vector<std::size_t> rows;
  for (const Table* table : tables) {
    sources.push_back(schema.columns_in(*table));
    rows.push_back(table->rows());
  }
  return {coders, sources, rows, context};
}

}  // namespace

BinnedData::BinnedData(Schema schema, std::vector<const Table*> tables,
                       std::span<const double> weights, std::size_t max_bins,
                       const Context& context)
    : schema_(std::move(schema)),
      tables_(std::move(tables)),
      cuts_(find_cuts(*tables_[0], weights, max_bins, context)),
      columns_(code_tables(schema_, cuts_, tables_, context)) {
  std::vector<std::uint32_t> dense;
  std::vector<std::uint32_t> sparse;
  for (std::uint32_t feature = 0; feature < cuts_.size(); ++feature) {
    if (columns_.dense(feature) != nullptr) dense.push_back(feature);
    if (!columns_.sparse(feature).rows.empty()) sparse.push_back(feature);
  }
  cells_per_row_ = static_cast<double>(dense.size());
  add_groups(dense);
  dense_groups_ = groups_.size();
  fill_panels(dense.size(), context);
  add_groups(std::move(sparse));
  if (groups_.size() > dense_groups_) index_sparse(context);
}

// Features of like size share a group, so that few of its cells are padding. So do rare ones, whose
// groups can then be passed over.
void BinnedData::add_groups(std::vector<std::uint32_t> features) {
  std::ranges::stable_sort(features, std::greater(), [this](std::uint32_t feature) {
    return std::pair(bins(feature), columns_.sparse(feature).rows.size());
  });
  for (std::size_t first = 0; first < features.size(); first += kLanes) {
    const auto own = std::span(features).subspan(first, std::min(kLanes, features.size() - first));
    FeatureGroup& group = groups_.emplace_back();
    group.features.assign(own.begin(), own.end());
    group.bins = bins(own.front());
    for (std::size_t lane = 0; lane < own.size(); ++lane) {
      group.usual_bins[lane] = columns_.sparse(own[lane]).usual;
      if (is_categorical(own[lane]) && bins(own[lane]) > 3) group.unordered_lanes |= 1U << lane;
    }
    group.first_cell = histogram_cells_;
    histogram_cells_ += group.bins * kLanes;
  }
}

void BinnedData::fill_panels(std::size_t features, const Context& context) {
  constexpr std::size_t kWidest = Panel::kGroups * kLanes;
  const std::size_t padded_rows = round_up(rows(), kRowsPerWord);
  std::size_t row_bytes = 0;
  for (std::size_t first = 0; first < features; first += kWidest) {
    panels_.push_back({.row_bytes = std::bit_ceil(std::clamp(features - first, kLanes, kWidest))});
    row_bytes += panels_.back().row_bytes;
  }
  panel_storage_ = Buffer<Bin>(row_bytes * padded_rows);
  Bin* next = panel_storage_.data();
  for (Panel& panel : panels_)
    panel.bins = std::exchange(next, next + panel.row_bytes * padded_rows);

  parallel_blocks(context, rows(), cells_per_row_ / 8, [&](RowRange block) {
    for (std::size_t group = 0; group < dense_groups_; ++group) {
      // Spare lanes repeat the last feature, and are never read.
      const std::vector<std::uint32_t>& own = groups_[group].features;
      std::array<const Bin*, kLanes> lanes{};
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        lanes[lane] = columns_.dense(own[std::min(lane, own.size() - 1)]) + block.begin;
      }
      std::array<Bin, kBlockRows * kLanes> words;
      simd::for_each(block.size(), [lanes, out = words.data()](std::size_t i) STURDYBOOST_INLINE {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < kLanes; ++lane) out[i * kLanes + lane] = lanes[lane][i];
      });
      const auto [bins, stride] = panel_of(group);
      Bin* const out = bins + block.begin * stride + group % Panel::kGroups * kLanes;
      for (std::size_t i = 0; i < block.size(); ++i) {
        std::copy_n(&words[i * kLanes], kLanes, out + i * stride);
      }
    }
  });
}

void BinnedData::index_sparse(const Context& context) {
  const Stripes stripes(context, rows(), 20);
  const auto for_each_entry = [&](const auto& visit) {
    context.parallel_for(stripes.count(), [&](std::size_t task) {
      const RowRange stripe = stripes[task];
      for (const FeatureGroup& group : groups().subspan(dense_groups_)) {
        for (std::size_t lane = 0; lane < group.features.size(); ++lane) {
          const BinColumns::Exceptions& column = columns_.sparse(group.features[lane]);
          auto row = std::ranges::lower_bound(column.rows, stripe.begin);
          for (; row != column.rows.end() && *row < stripe.end; ++row) {
            visit(*row, group.first_cell + column.bins[row - column.rows.begin()] * kLanes + lane);
          }
        }
      }
    });
  };
  row_starts_.assign(rows() + 1, 0);
  for_each_entry([&](std::size_t row, std::size_t /*cell*/) { ++row_starts_[row + 1]; });
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  sparse_cells_.resize(row_starts_.back());
  std::vector<std::size_t> next = row_starts_;
  for_each_entry([&](std::size_t row, std::size_t cell) {
    sparse_cells_[next[row]++] = static_cast<std::uint32_t>(cell);
  });
  cells_per_row_ += static_cast<double>(sparse_cells_.size()) / static_cast<double>(rows());
}

}  // namespace sturdyboost

#include "tree/histogram.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tree/group_sums.hpp"

namespace sturdyboost {
namespace {

/// The edges of up to `most` runs of units, of about equal cost.
std::vector<std::size_t> divide_units(const BinnedData& data, std::size_t most) {
  constexpr double kSparseOverDense = 2.5;
  const std::size_t dense = data.dense_groups();
  const std::size_t units = dense + (data.groups().size() > dense ? 1 : 0);
  const double sparse_cells =
      std::max(data.cells_per_row() - static_cast<double>(dense * kLanes), 0.0);
  const double cost = static_cast<double>(dense) + kSparseOverDense * sparse_cells / kLanes;
  std::vector<std::size_t> edges{0};
  for (std::size_t share = 1; share < most; ++share) {
    const auto even =
        static_cast<std::size_t>(cost * static_cast<double>(share) / static_cast<double>(most));
    const std::size_t edge = std::min(even, dense);
    if (edge > edges.back() && edge < units) edges.push_back(edge);
  }
  edges.push_back(units);
  return edges;
}

}  // namespace

HistogramBuilder::HistogramBuilder(const BinnedData& data, Context context)
    : data_(data), context_(std::move(context)) {}

std::vector<SumCell> HistogramBuilder::start(const RowSet& rows,
                                             std::span<const SumCell* const> planes,
                                             Histogram& histogram) {
  constexpr double kWorthATask = 6000;
  const double additions = static_cast<double>(rows.count()) * data_.cells_per_row();
  const auto cells = static_cast<double>(data_.histogram_cells());
  const double work = (additions + cells / 4) * static_cast<double>(planes.size());
  const std::size_t threads =
      std::clamp<std::size_t>(static_cast<std::size_t>(work / kWorthATask), 1, context_.threads());
  // Taking rows costs each thread a histogram of its own to clear and merge.
  const std::size_t stripes =
      std::clamp<std::size_t>(static_cast<std::size_t>(additions / (16 * cells + 1)), 1, threads);
  const std::vector<std::size_t> edges = divide_units(data_, threads / stripes);
  const std::size_t shares = edges.size() - 1;

  partials_used_ = stripes - 1;
  if (!partials_.empty() && partials_.front().size() < histogram.size()) partials_.clear();
  while (partials_.size() < partials_used_) partials_.emplace_back(histogram.size());
  while (adders_.size() < stripes * shares) adders_.emplace_back(data_);
  std::vector<SumCell> totals(stripes * shares * planes.size());
  context_.parallel_for(stripes * shares, [&](std::size_t task) {
    const std::size_t stripe = task % stripes;
    const std::size_t share = task / stripes;
    adders_[task].sum({rows, Stripes(data_.rows(), stripes)[stripe], edges[share], edges[share + 1],
                       planes, stripe == 0 ? histogram.data() : partials_[stripe - 1].data(),
                       std::span(totals).subspan(task * planes.size(), planes.size())},
                      context_);
  });
  for (std::size_t i = planes.size(); i < stripes * planes.size(); ++i) {
    totals[i % planes.size()] += totals[i];
  }
  totals.resize(planes.size());
  if (context_.team() != nullptr) add_other_workers(totals, histogram);
  return totals;
}

void HistogramBuilder::add_other_workers(std::span<SumCell> totals, Histogram& histogram) {
  for (std::size_t group = 0; group < data_.groups().size(); ++group)
    finish(group, totals, histogram);
  partials_used_ = 0;
  const std::span<SumCell> message(histogram.data(), histogram.size());
  std::ranges::copy(totals, message.last(totals.size()).begin());
  context_.sum_over_team(message);
  std::ranges::copy(message.last(totals.size()), totals.begin());
}

void HistogramBuilder::finish(std::size_t group, std::span<const SumCell> totals,
                              Histogram& histogram) const {
  const FeatureGroup& features = data_.groups()[group];
  for (std::size_t plane = 0; plane < totals.size(); ++plane) {
    const std::size_t offset = plane * data_.histogram_cells() + features.first_cell;
    SumCell* const cells = &histogram[offset];
    for (const Histogram& partial : std::span(partials_).first(partials_used_)) {
      simd::for_each(features.bins * kLanes, [cells, more = &partial[offset]](std::size_t i)
                                                 STURDYBOOST_INLINE { cells[i] += more[i]; });
    }
    if (group < data_.dense_groups()) continue;
    // A sparse feature's usual bin holds whatever the others do not.
    const auto others = simd::vectorised([cells, bins = features.bins](auto /*isa*/) {
      LaneSums sums;
      for (std::size_t bin = 0; bin < bins; ++bin) sums.add(LaneSums::of(cells + bin * kLanes));
      std::array<SumCell, kLanes> by_lane;
      sums.store(by_lane.data());
      return by_lane;
    });
    for (std::size_t lane = 0; lane < features.features.size(); ++lane) {
      cells[features.usual_bins[lane] * kLanes + lane] = totals[plane] - others[lane];
    }
  }
}

void subtract_group(const BinnedData& data, std::size_t group, std::size_t planes,
                    const Histogram& child, Histogram& parent) {
  const FeatureGroup& features = data.groups()[group];
  for (std::size_t plane = 0; plane < planes; ++plane) {
    const std::size_t offset = plane * data.histogram_cells() + features.first_cell;
    simd::for_each(features.bins * kLanes,
                   [whole = &parent[offset], part = &child[offset]](std::size_t i)
                       STURDYBOOST_INLINE { whole[i] -= part[i]; });
  }
}

}  // namespace sturdyboost

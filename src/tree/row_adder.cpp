#include "tree/row_adder.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace sturdyboost {
namespace {

/// Rows added to one group before moving to the next, whose 16 KB then have to be fetched.
constexpr std::size_t kChunkRows = 2048;
/// Off a multiple of the page size, where the groups' words would compete for the same lines.
constexpr std::size_t kWordStride = kChunkRows + 24;
/// A table with fewer bins than this stays in the cache.
constexpr double kCachedBins = 1e6;

/// Into the second-level cache, which can await many more lines at once than the first.
STURDYBOOST_INLINE inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

/// The innermost loop of training. One load fetches all of a row's bins, which leaves the load
/// ports to the histogram.
template <std::size_t kFeatures, class Cell>
void add_rows(const std::uint64_t* words, std::span<const Cell> cells, Cell* histogram) {
  simd::vectorised([=](auto /*isa*/) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::uint64_t word = words[i];
      const Cell cell = cells[i];
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kFeatures; ++lane)
        histogram[((word >> (8 * lane)) & 255U) * kLanes + lane] += cell;
    }
  });
}

template <std::size_t kGroups>
void copy_words(std::span<const std::uint32_t> rows, const Bin* bins, std::size_t row_bytes,
                std::uint64_t* __restrict words) {
  for (const std::uint32_t row : rows) {
    for (std::size_t group = 0; group < kGroups; ++group) {
      words[group * kWordStride] =
          simd::load<std::uint64_t>(bins + row * row_bytes + group * kLanes);
    }
    ++words;
  }
}

template <class Cell>
constexpr std::array kAddRows{add_rows<1, Cell>, add_rows<2, Cell>, add_rows<3, Cell>,
                              add_rows<4, Cell>, add_rows<5, Cell>, add_rows<6, Cell>,
                              add_rows<7, Cell>, add_rows<8, Cell>};
constexpr std::array kCopyWords{copy_words<1>, copy_words<2>, copy_words<3>, copy_words<4>};

}  // namespace

/// Asks for some rows' bins and cells, a few at a time: a burst of requests would stall the core.
class RowAdder::Fetcher {
 public:
  /// The rows added between two steps.
  static constexpr std::size_t kPace = 64;

  Fetcher() = default;
  /// It is done after `passes` passes over a chunk.
  Fetcher(std::span<const std::uint32_t> rows, const Panel& panel,
          std::span<const SumCell* const> planes, std::size_t passes)
      : rows_(rows), panel_(panel), planes_(planes), step_(divide_up(kPace, passes)) {}

  [[nodiscard]] bool is_done() const { return rows_.empty(); }

  void step() {
    const auto due = rows_.first(std::min(step_, rows_.size()));
    rows_ = rows_.subspan(due.size());
    for (const std::uint32_t row : due) prefetch(panel_.bins + row * panel_.row_bytes);
    for (const SumCell* plane : planes_) {
      if (plane == nullptr) continue;
      for (const std::uint32_t row : due) prefetch(plane + row);
    }
  }

 private:
  std::span<const std::uint32_t> rows_;
  Panel panel_;
  std::span<const SumCell* const> planes_;
  std::size_t step_ = 0;
};

void RowAdder::List::refill(const RowSet& members, RowRange& rest) {
  rows = room.view().first(members.list(rest, {room.data(), kChunkRows}));
}

RowAdder::RowAdder(const BinnedData& data)
    : data_(&data),
      current_{Buffer<std::uint32_t>(kChunkRows)},
      next_{Buffer<std::uint32_t>(kChunkRows)},
      words_(Panel::kGroups * kWordStride) {}

void RowAdder::sum(const HistogramPart& part, const Context& context) {
  const std::size_t dense = data_->dense_groups();
  if (part.end_unit > dense) clear(part, dense, data_->groups().size());
  RowRange rest = part.range;
  next_.refill(part.rows, rest);
  for (bool is_first = true; is_first || !next_.rows.empty(); is_first = false) {
    if (!is_first) context.checkpoint();
    std::swap(current_, next_);
    next_.refill(part.rows, rest);
    gather_cells(part);
    interleave_cells();
    add_dense(part, is_first);
    if (part.end_unit > dense) add_sparse(part.histogram);
  }
}

void RowAdder::gather_cells(const HistogramPart& part) {
  const std::span<const std::uint32_t> rows = current_.rows;
  const std::size_t room = part.planes.size() * kChunkRows;
  if (gathered_.size() < room) gathered_ = Buffer<SumCell>(room);
  cells_.clear();
  for (const SumCell* plane : part.planes) {
    SumCell* out = &gathered_[cells_.size() * rows.size()];
    SumCell& total = part.totals[cells_.size()];
    cells_.push_back(out);
    if (plane == nullptr) {
      std::fill_n(out, rows.size(), make_cell(0, 1));
    } else if (part.rows.holds_every_row() && !rows.empty()) {
      cells_.back() = plane + rows.front();
    } else {
      for (const std::uint32_t row : rows) *out++ = plane[row];
    }
    total += simd::vectorised([cells = std::span(cells_.back(), rows.size())](auto /*isa*/) {
      return std::accumulate(cells.begin(), cells.end(), SumCell{0});
    });
  }
}

void RowAdder::interleave_cells() {
  const std::size_t rows = current_.rows.size();
  // Each group's sums must then be dealt out to their planes, which few rows do not repay.
  const bool pays = data_->dense_groups() > 0 && rows >= 2 * data_->groups().front().bins;
  planes_in_quads_ = pays ? cells_.size() / 4 * 4 : 0;
  if (quads_.size() < planes_in_quads_ / 4 * kChunkRows) {
    quads_ = Buffer<Quad>(planes_in_quads_ / 4 * kChunkRows);
    quad_sums_ = Buffer<Quad>((kValueBins + 1) * kLanes, Quad{});
  }
  for (std::size_t plane = 0; plane < planes_in_quads_; plane += 4) {
    const std::array in{cells_[plane], cells_[plane + 1], cells_[plane + 2], cells_[plane + 3]};
    simd::for_each(rows, [in, out = reinterpret_cast<SumCell*>(&quads_[plane / 4 * rows])](
                             std::size_t i) STURDYBOOST_INLINE {
#pragma GCC unroll 4
      for (std::size_t p = 0; p < 4; ++p) out[4 * i + p] = in[p][i];
    });
  }
}

void RowAdder::add_dense(const HistogramPart& part, bool is_first_chunk) {
  const std::size_t end_group = std::min(part.end_unit, data_->dense_groups());
  const bool is_cached = static_cast<double>(data_->rows()) * data_->cells_per_row() < kCachedBins;
  const std::size_t single_planes = cells_.size() - planes_in_quads_;
  const std::size_t passes_per_group = planes_in_quads_ / 4 + single_planes;
  for (std::size_t first = part.first_unit, end = 0; first < end_group; first = end) {
    end = std::min(round_up(first + 1, Panel::kGroups), end_group);
    if (is_first_chunk) clear(part, first, end);
    const auto [bins, row_bytes] = data_->panel_of(first);
    kCopyWords[end - first - 1](current_.rows, bins + first % Panel::kGroups * kLanes, row_bytes,
                                words_.data());
    const std::size_t passes = (end - first) * passes_per_group;
    Fetcher fetcher;
    if (!is_cached) {
      fetcher = end < end_group
                    ? Fetcher(current_.rows, data_->panel_of(end), {}, passes)
                    : Fetcher(next_.rows, data_->panel_of(part.first_unit), part.planes, passes);
    }
    for (std::size_t group = first; group < end; ++group) {
      add_group(data_->groups()[group], &words_[(group - first) * kWordStride], part.histogram,
                fetcher);
    }
  }
}

void RowAdder::add_group(const FeatureGroup& group, const std::uint64_t* words, SumCell* histogram,
                         Fetcher& fetcher) {
  const std::size_t rows = current_.rows.size();
  const auto add = [&]<class Cell>(const Cell* cells, Cell* sums) {
    for (std::size_t done = 0, run = 0; done < rows; done += run) {
      run = fetcher.is_done() ? rows - done : std::min(rows - done, Fetcher::kPace);
      fetcher.step();
      kAddRows<Cell>[group.features.size() - 1](words + done, {cells + done, run}, sums);
    }
  };
  const std::size_t plane_cells = data_->histogram_cells();
  histogram += group.first_cell;
  std::size_t plane = 0;
  for (; plane < planes_in_quads_; plane += 4) {
    add(&quads_[plane / 4 * rows], quad_sums_.data());
    simd::for_each(group.bins * kLanes,
                   [=, sums = reinterpret_cast<const SumCell*>(quad_sums_.data()),
                    out = histogram + plane * plane_cells](std::size_t i) STURDYBOOST_INLINE {
#pragma GCC unroll 4
                     for (std::size_t p = 0; p < 4; ++p)
                       out[p * plane_cells + i] += sums[4 * i + p];
                   });
    std::fill_n(quad_sums_.data(), group.bins * kLanes, Quad{});
  }
  for (; plane < cells_.size(); ++plane) add(cells_[plane], histogram + plane * plane_cells);
}

void RowAdder::add_sparse(SumCell* histogram) const {
  constexpr std::size_t kAhead = 8;
  const std::span<const std::uint32_t> rows = current_.rows;
  for (const SumCell* cells : cells_) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto later = data_->sparse_cells(rows[std::min(i + kAhead, rows.size() - 1)]);
      prefetch(later.data());
      prefetch(later.data() + later.size());
      const SumCell cell = cells[i];
#pragma GCC unroll 4
      for (const std::uint32_t at : data_->sparse_cells(rows[i])) histogram[at] += cell;
    }
    histogram += data_->histogram_cells();
  }
}

void RowAdder::clear(const HistogramPart& part, std::size_t first_group,
                     std::size_t end_group) const {
  const std::size_t first = data_->groups()[first_group].first_cell;
  const FeatureGroup& last = data_->groups()[end_group - 1];
  for (std::size_t plane = 0; plane < part.planes.size(); ++plane) {
    SumCell* const cells = part.histogram + plane * data_->histogram_cells();
    std::fill(cells + first, cells + last.first_cell + last.bins * kLanes, 0);
  }
}

}  // namespace sturdyboost

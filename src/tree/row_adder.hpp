#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "support/buffer.hpp"
#include "support/context.hpp"
#include "tree/gradients.hpp"
#include "tree/row_set.hpp"

namespace sturdyboost {

/// One thread's part of a histogram: some rows, and some units. A unit is a dense group, or all the
/// sparse ones.
struct HistogramPart {
  const RowSet& rows;
  RowRange range;
  std::size_t first_unit;
  std::size_t end_unit;
  /// A null plane counts the rows.
  std::span<const SumCell* const> planes;
  SumCell* histogram;
  /// Each plane's total is added here.
  std::span<SumCell> totals;
};

/// Sums rows into a histogram, a chunk at a time. A chunk's cells and bins are copied side by side
/// and then added while the next ones are fetched, so that the additions never wait for memory.
class RowAdder {
 public:
  explicit RowAdder(const BinnedData& data);

  /// Overwrites the part's units.
  void sum(const HistogramPart& part, const Context& context);

 private:
  class Fetcher;
  /// The cells of four planes, which one instruction adds.
  using Quad = SumCell __attribute__((vector_size(32)));
  /// A chunk's rows.
  struct List {
    Buffer<std::uint32_t> room;
    std::span<const std::uint32_t> rows = {};

    void refill(const RowSet& members, RowRange& rest);
  };

  void gather_cells(const HistogramPart& part);
  void interleave_cells();
  void add_dense(const HistogramPart& part, bool is_first_chunk);
  void add_group(const FeatureGroup& group, const std::uint64_t* words, SumCell* histogram,
                 Fetcher& fetcher);
  void add_sparse(SumCell* histogram) const;
  void clear(const HistogramPart& part, std::size_t first_group, std::size_t end_group) const;

  const BinnedData* data_;
  List current_;
  List next_;
  /// The current chunk's, for each plane.
  std::vector<const SumCell*> cells_;
  Buffer<SumCell> gathered_;
  /// The first planes' cells again, four planes at a time, and one group's sums of those.
  std::size_t planes_in_quads_ = 0;
  Buffer<Quad> quads_;
  Buffer<Quad> quad_sums_;
  /// For each group of a panel, a word of bins for each row.
  Buffer<std::uint64_t> words_;
};

}  // namespace sturdyboost

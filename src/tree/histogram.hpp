#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/binned_data.hpp"
#include "support/buffer.hpp"
#include "support/context.hpp"
#include "tree/gradients.hpp"
#include "tree/row_adder.hpp"
#include "tree/row_set.hpp"

namespace sturdyboost {

/// The sums of a leaf's rows by plane, feature and bin. Each plane is laid out as `FeatureGroup`
/// says. A spare cell for each plane follows, so that totals travel to other workers with the rest.
using Histogram = Buffer<SumCell>;

/// Sums rows into histograms. Threads take rows if there are many, and otherwise features.
class HistogramBuilder {
 public:
  HistogramBuilder(const BinnedData& data, Context context);

  /// Starts the histogram of `rows`, and returns each plane's total. A null plane counts the rows.
  /// Each group must then be finished before it is read.
  std::vector<SumCell> start(const RowSet& rows, std::span<const SumCell* const> planes,
                             Histogram& histogram);

  /// Completes one group of the histogram last started. Groups may be finished in parallel, just
  /// before they are searched, while they are still in the cache.
  void finish(std::size_t group, std::span<const SumCell> totals, Histogram& histogram) const;

 private:
  void add_other_workers(std::span<SumCell> totals, Histogram& histogram);

  const BinnedData& data_;
  Context context_;
  std::size_t partials_used_ = 0;
  std::vector<Histogram> partials_;
  std::vector<RowAdder> adders_;
};

/// Turns one group of a parent's histogram into that of the child's sibling.
void subtract_group(const BinnedData& data, std::size_t group, std::size_t planes,
                    const Histogram& child, Histogram& parent);

}  // namespace sturdyboost

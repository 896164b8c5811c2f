#pragma once

#include <sturdyboost/table.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/bin_columns.hpp"
#include "data/schema.hpp"

namespace sturdyboost {

/// The most features in a `FeatureGroup`.
inline constexpr std::size_t kLanes = 8;

/// Features whose histograms are built in one pass and searched in the lanes of one vector.
///
/// A histogram has `kLanes` cells for each bin of each group: the cell for bin b of the group's
/// l-th feature is `first_cell + b * kLanes + l`.
struct FeatureGroup {
  std::vector<std::uint32_t> features;
  /// The most bins that one of the features has.
  std::size_t bins = 0;
  std::size_t first_cell = 0;
  /// A bit for each lane whose bins have no order. With two categories, any order will do.
  unsigned unordered_lanes = 0;
  /// For sparse features, the bin that is not stored.
  std::array<Bin, kLanes> usual_bins = {};
};

/// The bins of up to `kGroups` consecutive dense groups, row by row. No row crosses a cache line,
/// so the scattered rows of a small leaf cost one fetch each.
struct Panel {
  static constexpr std::size_t kGroups = 4;

  Bin* bins = nullptr;
  std::size_t row_bytes = 0;
};

/// The training table, binned once. Folds, peeling and refits all weigh these same rows.
class BinnedData {
 public:
  /// Bins are chosen from `tables[0]`, with one weight for each of its rows. The rows of any
  /// further tables follow. The tables must outlive this.
  BinnedData(Schema schema, std::vector<const Table*> tables, std::span<const double> weights,
             std::size_t max_bins, const Context& context);

  [[nodiscard]] std::size_t rows() const { return columns_.rows(); }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] const std::vector<const Table*>& tables() const { return tables_; }
  [[nodiscard]] const BinColumns& columns() const { return columns_; }
  [[nodiscard]] std::span<const double> cuts(std::size_t feature) const { return cuts_[feature]; }
  [[nodiscard]] std::size_t bins(std::size_t feature) const {
    return bin_count(schema_.features[feature], cuts_[feature]);
  }
  [[nodiscard]] bool is_categorical(std::size_t feature) const {
    return schema_.features[feature].kind == ColumnKind::kCategory;
  }

  /// Dense groups, then sparse ones.
  [[nodiscard]] std::span<const FeatureGroup> groups() const { return groups_; }
  [[nodiscard]] std::size_t dense_groups() const { return dense_groups_; }
  [[nodiscard]] const Panel& panel_of(std::size_t group) const {
    return panels_[group / Panel::kGroups];
  }
  [[nodiscard]] std::size_t histogram_cells() const { return histogram_cells_; }
  /// The cells of the sparse features that are not in their usual bin in this row.
  [[nodiscard]] std::span<const std::uint32_t> sparse_cells(std::size_t row) const {
    return {sparse_cells_.data() + row_starts_[row], sparse_cells_.data() + row_starts_[row + 1]};
  }
  /// The histogram cells that an average row adds to.
  [[nodiscard]] double cells_per_row() const { return cells_per_row_; }

 private:
  void add_groups(std::vector<std::uint32_t> features);
  void fill_panels(std::size_t features, const Context& context);
  void index_sparse(const Context& context);

  Schema schema_;
  std::vector<const Table*> tables_;
  std::vector<std::vector<double>> cuts_;
  BinColumns columns_;
  std::vector<FeatureGroup> groups_;
  std::size_t dense_groups_ = 0;
  std::size_t histogram_cells_ = 0;
  double cells_per_row_ = 0;
  Buffer<Bin> panel_storage_;
  std::vector<Panel> panels_;
  std::vector<std::size_t> row_starts_;
  std::vector<std::uint32_t> sparse_cells_;
};

}  // namespace sturdyboost

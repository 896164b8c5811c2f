#pragma once

#include <sturdyboost/matrix.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "support/context.hpp"

namespace sturdyboost {

/// A feature, and its share of the distance between rows.
struct WeightedColumn {
  Column column;
  double weight;
};

/// Rows as points. Two usual rows lie at a squared distance of twice the columns' total weight.
class RowSpace {
 public:
  /// No column is free text. Of very many, only the heaviest are kept.
  RowSpace(std::vector<WeightedColumn> columns, std::size_t rows, const Context& context);
  /// The square roots of each row's chances, so that distances are Hellinger's.
  static RowSpace of_chances(const Matrix& chances);

  /// How many numbers it holds for a row.
  [[nodiscard]] std::size_t width() const { return axes_ + category_weights_.size(); }
  [[nodiscard]] double squared_distance(std::size_t row, std::size_t other) const;

  /// A few rows, laid out for comparing every row with all of them.
  class Landmarks {
   public:
    static constexpr std::size_t kLanes = 32;

    /// The space must outlive this.
    Landmarks(const RowSpace& space, std::span<const std::size_t> rows);

    /// Adds `weight` times the sum of a linear and a radial kernel to each landmark's entry of
    /// `out`, whose size is a multiple of `kLanes`. `decay` says how fast the second falls.
    void add_kernel(std::size_t row, float weight, float decay, std::span<float> out) const;

   private:
    const RowSpace* space_;
    /// For each run of `kLanes` landmarks: their coordinates, then their squared lengths.
    std::vector<float> lanes_;
  };

 private:
  RowSpace() = default;
  [[nodiscard]] std::span<const float> point(std::size_t row) const {
    return std::span(points_).subspan(row * width(), width());
  }
  void place_vectors(const WeightedColumn& vectors, std::size_t first_axis, std::size_t axes);
  void measure_lengths(std::size_t rows);

  /// A point is this many coordinates, and then a code for each categorical column.
  std::size_t axes_ = 0;
  std::vector<float> category_weights_;
  std::vector<float> points_;
  std::vector<float> squared_lengths_;
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/review.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "review/row_space.hpp"
#include "review/word_space.hpp"

namespace sturdyboost {

/// How alike rows are: in their features, each weighed in part by its importance to the first
/// model, and in what that model made of them.
class RowKernel {
 public:
  RowKernel(const Table& table, const Model& model, const Matrix& held_out, const Context& context);

  /// By their features alone.
  [[nodiscard]] std::vector<SimilarRow> nearest(std::size_t row, std::size_t count) const;
  /// As many as every row can be compared with in about half a second.
  [[nodiscard]] std::size_t affordable_landmarks() const;

  class Landmarks {
   public:
    /// The kernel must outlive this.
    Landmarks(const RowKernel& kernel, std::span<const std::size_t> rows, const Context& context);

    /// The number of landmarks, rounded up to whole vectors.
    [[nodiscard]] std::size_t padded_count() const { return padded_count_; }
    /// Writes the row's likeness to each. `out` has the padded size, and its padding means nothing.
    void compare(std::size_t row, std::span<float> out) const;

   private:
    std::size_t padded_count_;
    RowSpace::Landmarks features_;
    RowSpace::Landmarks opinions_;
    std::vector<WordSpace::Landmarks> texts_;
  };

 private:
  RowKernel(const std::vector<WeightedColumn>& columns, const Matrix& held_out,
            const Context& context);

  std::size_t rows_;
  RowSpace features_;
  RowSpace opinions_;
  std::vector<WordSpace> texts_;
};

}  // namespace sturdyboost

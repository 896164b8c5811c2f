#pragma once

#include <cstddef>
#include <span>

#include "data/bin_columns.hpp"
#include "support/buffer.hpp"
#include "support/context.hpp"
#include "tree/tree.hpp"

namespace sturdyboost {

/// A number for each row and output, stored output by output.
class Scores {
 public:
  Scores() = default;
  /// Every row starts at `initial`.
  Scores(std::size_t rows, std::span<const double> initial);
  Scores(std::size_t rows, std::size_t outputs) : Scores(rows, std::vector(outputs, 0.0)) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }
  /// The distance from one output's numbers to the next's.
  [[nodiscard]] std::size_t stride() const { return stride_; }
  double* operator[](std::size_t output) { return values_.data() + output * stride_; }
  const double* operator[](std::size_t output) const { return values_.data() + output * stride_; }
  [[nodiscard]] Scores copy() const {
    Scores same(rows_, outputs_);
    same.add(*this, 1);
    return same;
  }
  void scale(double factor);
  void add(const Scores& other, double factor);

 private:
  std::size_t rows_ = 0;
  std::size_t outputs_ = 0;
  std::size_t stride_ = 0;
  Buffer<double> values_;
};

/// Adds the trees' values for one block of rows: output k of the block's i-th row is
/// `out[k * stride + i]`. Training and prediction both route rows here.
void add_trees(std::span<const Tree> trees, const BinColumns& columns, RowRange block, double* out,
               std::size_t stride);

/// Adds the trees' values for all rows.
void add_trees(std::span<const Tree> trees, const BinColumns& columns, Scores& scores,
               const Context& context);

/// About the nanoseconds that `add_trees` takes for a row.
double routing_cost(std::span<const Tree> trees);

}  // namespace sturdyboost

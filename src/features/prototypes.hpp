#pragma once

#include <sturdyboost/table.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "linear/sparse_matrix.hpp"

namespace sturdyboost {

/// The centres of small clusters of vectors. They stand in for the rows in a search for nearest
/// neighbours, so that a model is small and holds no row's own vector.
class Prototypes {
 public:
  /// `centres` has `width` numbers for each. `reach` is the squared distance over which nearness
  /// falls by a factor of e.
  Prototypes(std::vector<float> centres, std::size_t width, double reach);
  /// By Lloyd's algorithm on a sample. There may be none.
  static Prototypes of(const Column& vectors, std::uint64_t seed, const Context& context);

  /// Whether an entry is present, and small enough to be squared.
  static bool is_ordinary(float value) { return std::abs(value) < 1e15F; }

  [[nodiscard]] std::size_t count() const { return centres_.size() / width_; }
  [[nodiscard]] const std::vector<float>& centres() const { return centres_; }
  [[nodiscard]] double reach() const { return reach_; }

  /// Rows by prototypes: how near each row is to its nearest few, scaled to length 1. A vector with
  /// a missing entry is near to none.
  [[nodiscard]] SparseMatrix nearness(const Column& vectors, const Context& context) const;

 private:
  /// Rows by prototypes: for each row's nearest few, in order, how much further than the first.
  [[nodiscard]] SparseMatrix nearest(const Column& vectors, const Context& context) const;

  std::vector<float> centres_;
  std::size_t width_;
  double reach_;
  /// Entries by prototypes, less their mean, which keeps the products small enough for floats.
  std::vector<float> mean_;
  Lanes offsets_;
  std::vector<float> squares_;
};

}  // namespace sturdyboost

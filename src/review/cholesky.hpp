#pragma once

#include <sturdyboost/matrix.hpp>

#include <span>

namespace sturdyboost {

/// The same bits everywhere, and several times as fast as a sum in order.
double dot_product(std::span<const double> left, std::span<const double> right);
/// Adds `factor` times `values` to the start of `sums`.
void add_multiple(double factor, std::span<const double> values, std::span<double> sums);

/// The lower triangle L for which L L' is a symmetric matrix plus a ridge.
class Cholesky {
 public:
  /// Reads only the lower triangle. Rounding may have left the matrix not quite positive.
  Cholesky(Matrix matrix, double ridge);

  /// Each replaces `vector` by the x for which L x, or L' x, is that vector.
  void solve_lower(std::span<double> vector) const;
  void solve_upper(std::span<double> vector) const;
  /// Of L, which is half that of the matrix.
  [[nodiscard]] double log_determinant() const;

 private:
  Matrix lower_;
};

}  // namespace sturdyboost

#include "review/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/math.hpp"

namespace sturdyboost {

double dot_product(std::span<const double> left, std::span<const double> right) {
  return simd::vectorised([left, right](auto /*target*/) {
    simd::Doubles sums{};
    std::size_t i = 0;
    for (; i + 4 <= left.size(); i += 4)
      sums += simd::load<simd::Doubles>(&left[i]) * simd::load<simd::Doubles>(&right[i]);
    double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < left.size(); ++i) sum += left[i] * right[i];
    return sum;
  });
}

void add_multiple(double factor, std::span<const double> values, std::span<double> sums) {
  simd::for_each(values.size(),
                 [=](std::size_t i) STURDYBOOST_INLINE { sums[i] += factor * values[i]; });
}

Cholesky::Cholesky(Matrix matrix, double ridge) : lower_(std::move(matrix)) {
  for (std::size_t i = 0; i < lower_.rows(); ++i) {
    const std::span<double> known = lower_.row(i).first(i);
    solve_lower(known);
    lower_(i, i) = std::sqrt(std::max(lower_(i, i) - dot_product(known, known), 0.0) + ridge);
  }
}

void Cholesky::solve_lower(std::span<double> vector) const {
  for (std::size_t i = 0; i < vector.size(); ++i)
    vector[i] = (vector[i] - dot_product(lower_.row(i).first(i), vector)) / lower_(i, i);
}

void Cholesky::solve_upper(std::span<double> vector) const {
  for (std::size_t i = vector.size(); i-- > 0;) {
    vector[i] /= lower_(i, i);
    add_multiple(-vector[i], lower_.row(i).first(i), vector);
  }
}

double Cholesky::log_determinant() const {
  double sum = 0;
  for (std::size_t i = 0; i < lower_.rows(); ++i) sum += math::log(lower_(i, i));
  return sum;
}

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace sturdyboost {

/// Minimises smooth functions by BFGS. It keeps its position and what it has learnt of the
/// curvature, so a function close to the last one takes only a few steps.
class Bfgs {
 public:
  /// Returns the value at `point` and writes the gradient there.
  using Function = std::function<double(std::span<const double> point, std::span<double> gradient)>;

  /// `curvatures` is a guess at the second derivative along each axis.
  Bfgs(std::vector<double> start, std::span<const double> curvatures);

  /// Moves until the value is within about `tolerance` of a local minimum, and returns it.
  double minimise(const Function& function, double tolerance);

  [[nodiscard]] std::span<const double> point() const { return point_; }

 private:
  void learn(std::span<const double> move, std::span<const double> gradient_change);

  std::vector<double> point_;
  Matrix inverse_curvature_;
};

}  // namespace sturdyboost

#include "support/bfgs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sturdyboost {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> times(const Matrix& matrix, std::span<const double> vector) {
  std::vector<double> product(matrix.rows());
  for (std::size_t i = 0; i < product.size(); ++i) product[i] = dot(matrix.row(i), vector);
  return product;
}

}  // namespace

Bfgs::Bfgs(std::vector<double> start, std::span<const double> curvatures)
    : point_(std::move(start)), inverse_curvature_(point_.size(), point_.size()) {
  for (std::size_t i = 0; i < point_.size(); ++i) inverse_curvature_(i, i) = 1 / curvatures[i];
}

double Bfgs::minimise(const Function& function, double tolerance) {
  constexpr int kMostEvaluations = 100;
  const std::size_t size = point_.size();
  std::vector<double> gradient(size);
  std::vector<double> trial(size);
  std::vector<double> trial_gradient(size);
  double value = function(point_, gradient);
  double reach = 1;
  for (int evaluation = 0; evaluation < kMostEvaluations; ++evaluation) {
    std::vector<double> move = times(inverse_curvature_, gradient);
    if (evaluation > 0 && reach * dot(move, gradient) < 2 * tolerance) break;
    double longest = 1;
    for (const double part : move) longest = std::max(longest, std::abs(part));
    for (double& part : move) part *= -reach / longest;
    std::ranges::transform(point_, move, trial.begin(), std::plus());
    const double trial_value = function(trial, trial_gradient);
    if (!(trial_value <= value + 1e-4 * dot(move, gradient))) {
      reach /= 3;
      continue;
    }
    std::ranges::transform(trial_gradient, gradient, gradient.begin(), std::minus());
    learn(move, gradient);
    point_ = trial;
    gradient = trial_gradient;
    value = trial_value;
    reach = 1;
  }
  return value;
}

void Bfgs::learn(std::span<const double> move, std::span<const double> gradient_change) {
  const double bend = dot(move, gradient_change);
  if (bend <= 1e-12) return;
  const std::vector<double> expected = times(inverse_curvature_, gradient_change);
  const double stretch = 1 + dot(gradient_change, expected) / bend;
  for (std::size_t i = 0; i < move.size(); ++i) {
    for (std::size_t j = 0; j < move.size(); ++j) {
      inverse_curvature_(i, j) +=
          (stretch * move[i] * move[j] - expected[i] * move[j] - move[i] * expected[j]) / bend;
    }
  }
}

}  // namespace sturdyboost

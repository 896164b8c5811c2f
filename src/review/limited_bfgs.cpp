#include "review/limited_bfgs.hpp"

#include <deque>
#include <utility>

#include "review/cholesky.hpp"

namespace sturdyboost {
namespace {

struct PastStep {
  std::vector<double> move;
  std::vector<double> gradient_change;
  double bend;
};

/// The gradient times the inverse curvature that the steps suggest: Nocedal (1980).
std::vector<double> uphill_step(const std::deque<PastStep>& steps, std::vector<double> gradient) {
  std::vector<double> shares(steps.size());
  for (std::size_t i = steps.size(); i-- > 0;) {
    shares[i] = dot_product(steps[i].move, gradient) / steps[i].bend;
    add_multiple(-shares[i], steps[i].gradient_change, gradient);
  }
  if (!steps.empty()) {
    const PastStep& last = steps.back();
    const double scale = last.bend / dot_product(last.gradient_change, last.gradient_change);
    for (double& part : gradient) part *= scale;
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double undone = dot_product(steps[i].gradient_change, gradient) / steps[i].bend;
    add_multiple(shares[i] - undone, steps[i].move, gradient);
  }
  return gradient;
}

}  // namespace

double minimise_convex(const Bfgs::Function& function, std::vector<double>& point,
                       double tolerance) {
  constexpr int kMostEvaluations = 150;
  constexpr std::size_t kMemory = 8;
  std::deque<PastStep> steps;
  std::vector<double> gradient(point.size());
  double value = function(point, gradient);
  double reach = 1;
  for (int evaluation = 0; evaluation < kMostEvaluations; ++evaluation) {
    if (dot_product(gradient, gradient) < 2 * tolerance) break;
    PastStep step{uphill_step(steps, gradient), std::vector<double>(point.size()), 0};
    for (double& part : step.move) part *= -reach;
    std::vector<double> trial = point;
    add_multiple(1, step.move, trial);
    std::vector<double> trial_gradient(point.size());
    const double trial_value = function(trial, trial_gradient);
    if (!(trial_value <= value + 1e-4 * dot_product(step.move, gradient))) {
      reach /= 4;
      continue;
    }
    step.gradient_change = trial_gradient;
    add_multiple(-1, gradient, step.gradient_change);
    step.bend = dot_product(step.move, step.gradient_change);
    if (step.bend > 0) steps.push_back(std::move(step));
    if (steps.size() > kMemory) steps.pop_front();
    point = std::move(trial);
    gradient = std::move(trial_gradient);
    value = trial_value;
    reach = 1;
  }
  return value;
}

}  // namespace sturdyboost

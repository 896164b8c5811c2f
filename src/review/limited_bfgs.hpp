#pragma once

#include <vector>

#include "support/bfgs.hpp"

namespace sturdyboost {

/// Moves `point` to the minimum of a convex function whose curvature is at least 1 everywhere, to
/// within about `tolerance` of its value, which it returns. Unlike `Bfgs`, it suits many unknowns.
double minimise_convex(const Bfgs::Function& function, std::vector<double>& point,
                       double tolerance);

}  // namespace sturdyboost

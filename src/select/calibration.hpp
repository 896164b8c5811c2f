#pragma once

#include "select/problem.hpp"

namespace sturdyboost {

/// The factor that best turns a fit's scores into log-odds on rows that it has not seen.
///
/// Those are the validation rows if there are any. Otherwise `trainer`, which made the fit, is
/// cross-validated, unless the fit is too small beside the data to have memorised it.
double calibrate(const Problem& problem, const BoosterFit& fit, const Trainer& trainer,
                 const Context& context);

}  // namespace sturdyboost

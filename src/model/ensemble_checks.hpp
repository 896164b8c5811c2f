#pragma once

#include <sturdyboost/model.hpp>

#include <span>

#include "model/ensemble.hpp"

namespace sturdyboost::file_format {

/// Throws unless trees that were read from a file, in any form, are safe to predict with.
void check_ensemble(const Ensemble& ensemble, std::span<const Feature> features);

}  // namespace sturdyboost::file_format

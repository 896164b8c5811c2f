#pragma once

// Exact Shapley values of a sum of trees (TreeSHAP: Lundberg et al. 2020). A feature that is left
// out sends a row down both sides of its splits, in proportion to their cover.

#include <sturdyboost/matrix.hpp>

#include <cstddef>

#include "model/model_data.hpp"
#include "support/context.hpp"

namespace sturdyboost {

/// Writes each feature's contribution to one of the model's outputs, and then that output's
/// baseline, into each row of `result` from column `first` on, which must hold zeros. A feature
/// gets the contributions of its summaries.
void explain_output(const ModelData& model, const ModelRows& rows, std::size_t output,
                    Matrix& result, std::size_t first, const Context& context);

}  // namespace sturdyboost

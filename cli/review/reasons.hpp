#pragma once

#include "review/review.hpp"

#include <sturdyboost/model.hpp>

namespace sturdyboost {

/// Words what speaks against the labels of the first `most_rows` suspects: "age = 17; city = Oslo".
/// `model` and `data` are those that the audit was made of.
void add_reasons(Review& review, const Model& model, const Dataset& data, std::size_t most_rows,
                 const Runtime& runtime);

}  // namespace sturdyboost

#pragma once

#include <span>

#include "model/model_data.hpp"

namespace sturdyboost {

/// A class whose training rows weigh nothing in all keeps its column, but gets next to no chance.
void rule_out_absent_classes(ModelData& model, std::span<const double> class_totals);

}  // namespace sturdyboost

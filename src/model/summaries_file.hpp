#pragma once

// The parts of a model file that are not trees. `arrays` is null for the JSON form.

#include <nlohmann/json.hpp>

#include "model/model_data.hpp"
#include "model/packed_arrays.hpp"

namespace sturdyboost::file_format {

/// Adds what the model has of summaries, an encoder and slopes.
void write_summaries(const ModelData& model, nlohmann::ordered_json& file, ArrayWriter* arrays);

/// The model must have its features and classes.
Summaries read_summaries(const nlohmann::json& file, const ArrayReader* arrays,
                         const ModelData& model);
Slopes read_slopes(const nlohmann::json& entry, const ArrayReader* arrays, std::size_t features,
                   std::size_t outputs);

}  // namespace sturdyboost::file_format

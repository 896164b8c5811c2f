#pragma once

#include "report/output/page.hpp"

#include <sturdyboost/matrix.hpp>
#include <sturdyboost/options.hpp>

#include <nlohmann/json.hpp>

#include <string>

namespace sturdyboost {

/// Indented, with a final newline. NaN becomes null.
std::string json_text(const Json& value);

/// An array of rows.
Json json_of(const Matrix& matrix);
Json json_of(const OptionValue& value);
Json json_of(const Options& options);

}  // namespace sturdyboost

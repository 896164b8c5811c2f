#pragma once

#include "report/output/json.hpp"

#include <sturdyboost/audit.hpp>
#include <sturdyboost/model.hpp>

#include <string>
#include <vector>

namespace sturdyboost {

/// What a model is and how its training went.
Json summary_json(const Model& model);
std::string summary_text(const Model& model);
/// Each is a heading and a value.
std::vector<std::vector<std::string>> summary_rows(const Model& model);

std::string kind_name(const Feature& feature);
/// Positions in `Model::features`, the most important first.
std::vector<std::size_t> most_important_features(const Model& model, std::size_t most);

/// A square matrix with the classes as headings, after a blank line; nothing if it is empty.
/// `corner` says what its rows and columns are.
std::string class_table(const Matrix& matrix, const std::vector<std::string>& classes,
                        const std::string& corner, std::string (*format)(double));
std::string noise_matrix_text(const Matrix& matrix, const std::vector<std::string>& classes);

/// An audit's rates, findings and verdict.
Json conclusions_json(const Audit& audit);

}  // namespace sturdyboost

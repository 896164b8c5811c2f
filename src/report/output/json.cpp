#include "report/output/json.hpp"

#include <variant>
#include <vector>

namespace sturdyboost {

std::string json_text(const Json& value) {
  // A file's name need not be UTF-8.
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Matrix& matrix) {
  Json rows = Json::array();
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    rows.push_back(std::vector(matrix.row(row).begin(), matrix.row(row).end()));
  }
  return rows;
}

Json json_of(const OptionValue& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json json_of(const Options& options) {
  Json object = Json::object();
  for (const auto& [name, value] : options) object[name] = json_of(value);
  return object;
}

}  // namespace sturdyboost

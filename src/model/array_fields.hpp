#pragma once

// A long list of numbers in a model file. The JSON form has the list itself, and the compact form
// the name of one of its arrays.

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "model/file_format.hpp"
#include "model/packed_arrays.hpp"

namespace sturdyboost::file_format {

/// `arrays` is null for the JSON form.
template <class Number>
nlohmann::ordered_json array_field(const std::vector<Number>& numbers, ArrayWriter* arrays) {
  if (arrays == nullptr) return numbers;
  std::string name = fmt::format("list{}", arrays->places().size());
  arrays->add(name, numbers);
  return name;
}

/// Refuses any number that is not finite and of ordinary size.
template <class Number>
std::vector<Number> read_array_field(const nlohmann::json& field, const ArrayReader* arrays) {
  constexpr double kMost = std::min<double>(std::numeric_limits<Number>::max(), kLargest);
  constexpr double kLeast = std::is_unsigned_v<Number> ? 0 : -kMost;
  const auto check = [](double number) {
    require(number >= kLeast && number <= kMost, "a number in a list is out of range");
  };
  std::vector<Number> numbers;
  if (arrays != nullptr) {
    numbers = arrays->open<Number>(field.get<std::string>()).rest();
    for (const Number number : numbers) check(number);
    return numbers;
  }
  for (const nlohmann::json& number : field.get_ref<const nlohmann::json::array_t&>()) {
    check(number.get<double>());
    numbers.push_back(static_cast<Number>(number.get<double>()));
  }
  return numbers;
}

}  // namespace sturdyboost::file_format

#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "select/problem.hpp"

namespace sturdyboost {

/// What is taken as given about the noise: the user's knowledge, checked and in class codes.
struct NoiseFacts {
  /// Unless `judges_small_classes`, labels with too few rows to learn from are trusted, with a
  /// note.
  NoiseFacts(const Problem& problem, bool judges_small_classes, const Context& context);

  [[nodiscard]] bool states_noise() const { return rate || !matrix.empty(); }

  std::optional<double> rate;
  Matrix matrix;
  /// Whether the rate or matrix stands even if the data contradict it.
  bool is_binding = false;
  /// Non-zero for each label that is always right.
  std::vector<std::uint8_t> trusted;
  std::vector<std::string> notes;
};

}  // namespace sturdyboost

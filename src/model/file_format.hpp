#pragma once

// What the model file's reader and writer share. docs/model-file.md describes the format.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tree/tree.hpp"

namespace sturdyboost::file_format {

inline constexpr std::string_view kName = "sturdyboost";
inline constexpr std::uint64_t kVersion = 2;
/// Sums and products of numbers up to this stay finite.
inline constexpr double kLargest = 1e100;

/// In the order of `ColumnKind` and `LabelType`.
inline constexpr std::array<std::string_view, 5> kColumnKinds{"number", "category", "date", "text",
                                                              "vector"};
inline constexpr std::array<std::string_view, 4> kLabelTypes{"text", "integer", "real", "boolean"};
/// In the order of `Gate`. A plain sum has no "gate" in its file.
inline constexpr std::array<std::string_view, 4> kGates{"none", "damping", "feature", "fork"};

[[noreturn]] void refuse(std::string_view fault);

inline void require(bool condition, std::string_view fault) {
  if (!condition) refuse(fault);
}

/// A categorical rule as a file has it: the positions of the categories that go left.
std::vector<std::uint8_t> left_positions(const Rule& rule);
/// Call it once `rule.missing_left` is set.
void set_left_positions(std::span<const std::uint8_t> positions, Rule& rule);

}  // namespace sturdyboost::file_format

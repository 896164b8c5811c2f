#pragma once

#include <cstddef>

/// Sizes past which input is refused at once.
namespace sturdyboost::limits {

inline constexpr std::size_t kRows = 250'000'000;
inline constexpr std::size_t kColumns = 1'000'000;
inline constexpr std::size_t kClasses = 1'000;
/// Distinct values in one categorical column.
inline constexpr std::size_t kCategories = 1'000'000;
/// One cell of free text.
inline constexpr std::size_t kTextBytes = std::size_t{16} << 20;
inline constexpr std::size_t kVectorWidth = 65'536;
inline constexpr std::size_t kLeaves = 4'096;
inline constexpr std::size_t kModelBytes = std::size_t{1} << 30;
inline constexpr std::size_t kModelNesting = 32;

}  // namespace sturdyboost::limits

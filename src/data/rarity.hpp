#pragma once

#include <cstdint>

namespace sturdyboost {

/// Tells whether a column's values name its rows, as e-mail addresses do. A model could learn
/// nothing from such values, and must not carry them about.
class Rarity {
 public:
  static bool is_rare(std::int64_t rows) { return rows <= 2; }

  /// Takes in one distinct value, which so many rows hold.
  void add(std::int64_t rows) {
    ++values_;
    rows_ += rows;
    single_values_ += rows == 1 ? 1 : 0;
    rare_values_ += is_rare(rows) ? 1 : 0;
    rare_rows_ += is_rare(rows) ? rows : 0;
  }

  /// Whether nine in ten of the values are rare. Far fewer are in the long tail of a real category.
  [[nodiscard]] bool singles_out_rows() const {
    return (single_values_ >= 10 && 10 * single_values_ >= 9 * values_) ||
           (rare_values_ >= 20 && 10 * rare_values_ >= 9 * values_);
  }

  /// Whether such values fill nearly all the rows that have one.
  [[nodiscard]] bool is_identifier() const {
    return singles_out_rows() && 5 * rare_rows_ >= 4 * rows_;
  }

 private:
  std::int64_t values_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t single_values_ = 0;
  std::int64_t rare_values_ = 0;
  std::int64_t rare_rows_ = 0;
};

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/feature.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/cut_index.hpp"
#include "data/value_index.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {

/// A feature's value as one byte: 0 if missing, and otherwise from 1 up.
///
/// A number's bin is 1 plus the count of cuts below it. A category's bin is 1 plus its position in
/// `Feature::categories`, and pooled categories share the next bin.
using Bin = std::uint8_t;
inline constexpr Bin kMissingBin = 0;
inline constexpr std::size_t kValueBins = 255;

/// Including the bin for missing values.
inline std::size_t bin_count(const Feature& feature, std::span<const double> cuts) {
  if (feature.kind != ColumnKind::kCategory) return cuts.size() + 2;
  return 1 + feature.categories.size() + (feature.pooled.empty() ? 0 : 1);
}

/// Turns one feature's values into bins, for training and prediction alike.
class BinCoder {
 public:
  BinCoder() = default;
  /// The feature must outlive the coder.
  BinCoder(const Feature& feature, std::span<const double> cuts);

  /// A column of some table, as this feature's bins. It refers to the coder and the column.
  class Reader {
   public:
    /// `rows` is at most one block.
    void read(RowRange rows, Bin* out) const;
    /// At most a block of the column's values.
    void code(std::span<const double> values, Bin* out) const;
    [[nodiscard]] Bin bin_of(double value) const;
    [[nodiscard]] const Column& column() const { return *column_; }

   private:
    friend class BinCoder;
    const BinCoder* coder_ = nullptr;
    const Column* column_ = nullptr;
    /// For a column of text: the bin of each code, after that of a missing value.
    std::vector<Bin> by_code_;
  };

  /// Throws if the column holds text where the feature is a number.
  [[nodiscard]] Reader reader(const Column& column) const;

 private:
  void code_numbers(std::span<const double> values, Bin* out) const;

  bool categorical_ = false;
  ValueIndex categories_;
  CutIndex cuts_;
};

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/buffer.hpp"
#include "support/context.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {

/// A dense matrix whose rows are padded with zeros to whole vectors. Each column, or lane, belongs
/// to one output of one model, so that a pass over the data serves many models.
class Lanes {
 public:
  static constexpr std::size_t kPerVector = 8;

  Lanes() = default;
  Lanes(std::size_t rows, std::size_t lanes)
      : rows_(rows), stride_(round_up(lanes, kPerVector)), values_(rows_ * stride_, 0) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  float* operator[](std::size_t row) { return values_.data() + row * stride_; }
  const float* operator[](std::size_t row) const { return values_.data() + row * stride_; }

 private:
  std::size_t rows_ = 0;
  std::size_t stride_ = 0;
  Buffer<float> values_;
};

/// Compressed sparse rows, built from the first row to the last.
class SparseMatrix {
 public:
  struct Entry {
    std::uint32_t column;
    float value;
  };

  SparseMatrix() = default;
  explicit SparseMatrix(std::size_t columns) : columns_(columns) {}

  /// Adds an entry to the row that is being built.
  void add(std::size_t column, float value) {
    entries_.push_back({static_cast<std::uint32_t>(column), value});
  }
  void end_row() { starts_.push_back(entries_.size()); }
  void reserve(std::size_t entries) { entries_.reserve(entries); }

  [[nodiscard]] std::size_t rows() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::span<const Entry> row(std::size_t index) const {
    return std::span(entries_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

  [[nodiscard]] SparseMatrix take(std::span<const std::size_t> rows) const;
  [[nodiscard]] SparseMatrix transposed() const;

  /// Writes this times `right`. Each row is summed by one thread, in the order of its entries.
  void multiply(const Lanes& right, Lanes& product, const Context& context) const;
  [[nodiscard]] Lanes times(const Lanes& right, const Context& context) const;

 private:
  std::size_t columns_ = 0;
  std::vector<std::size_t> starts_{0};
  std::vector<Entry> entries_;
};

}  // namespace sturdyboost

#include "linear/sparse_matrix.hpp"

#include <array>
#include <numeric>

namespace sturdyboost {
namespace {

/// The sums for so many vectors of lanes stay in registers.
template <std::size_t kVectors>
STURDYBOOST_INLINE inline void sum_row(std::span<const SparseMatrix::Entry> row, const float* right,
                                       std::size_t stride, float* out) {
  std::array<simd::Floats, kVectors> sums{};
  for (const auto [column, value] : row) {
    const float* const lanes = right + column * stride;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kVectors; ++i)
      sums[i] += value * simd::load<simd::Floats>(lanes + i * Lanes::kPerVector);
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kVectors; ++i) simd::store(out + i * Lanes::kPerVector, sums[i]);
}

template <std::size_t kVectors>
void sum_rows_of(const SparseMatrix& left, RowRange rows, const Lanes& right, std::size_t lane,
                 Lanes& product) {
  simd::vectorised([&](auto /*isa*/) {
    for (std::size_t row = rows.begin; row < rows.end; ++row)
      sum_row<kVectors>(left.row(row), right[0] + lane, right.stride(), product[row] + lane);
  });
}

}  // namespace

SparseMatrix SparseMatrix::take(std::span<const std::size_t> rows) const {
  SparseMatrix taken(columns_);
  for (const std::size_t index : rows) {
    taken.entries_.insert(taken.entries_.end(), row(index).begin(), row(index).end());
    taken.end_row();
  }
  return taken;
}

SparseMatrix SparseMatrix::transposed() const {
  SparseMatrix turned(rows());
  turned.starts_.assign(columns_ + 1, 0);
  for (const Entry& entry : entries_) ++turned.starts_[entry.column + 1];
  std::partial_sum(turned.starts_.begin(), turned.starts_.end(), turned.starts_.begin());
  turned.entries_.resize(entries_.size());
  std::vector<std::size_t> next = turned.starts_;
  for (std::uint32_t index = 0; index < rows(); ++index) {
    for (const auto [column, value] : row(index)) turned.entries_[next[column]++] = {index, value};
  }
  return turned;
}

void SparseMatrix::multiply(const Lanes& right, Lanes& product, const Context& context) const {
  constexpr std::array kKernels{sum_rows_of<1>, sum_rows_of<2>, sum_rows_of<3>, sum_rows_of<4>};
  constexpr std::size_t kEntriesInTask = 8'192;
  // Rows differ too much in length to be shared out by their number.
  const std::size_t tasks = std::clamp<std::size_t>((size() + rows()) / kEntriesInTask, 1, 256);
  const auto edge = [&](std::size_t task) -> std::size_t {
    if (task == tasks) return rows();
    return std::ranges::lower_bound(starts_, size() * task / tasks) - starts_.begin();
  };
  const std::size_t vectors = right.stride() / Lanes::kPerVector;
  context.parallel_for(tasks, [&](std::size_t task) {
    for (std::size_t done = 0; done < vectors; done += kKernels.size()) {
      kKernels[std::min(kKernels.size(), vectors - done) - 1](
          *this, {edge(task), edge(task + 1)}, right, done * Lanes::kPerVector, product);
    }
  });
}

Lanes SparseMatrix::times(const Lanes& right, const Context& context) const {
  Lanes product(rows(), right.stride());
  multiply(right, product, context);
  return product;
}

}  // namespace sturdyboost

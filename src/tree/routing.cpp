#include "tree/routing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace sturdyboost {
namespace {

using simd::Bytes;
using simd::Doubles;
constexpr std::size_t kStep = sizeof(Bytes);

/// The leaf of each row of a block, as `kDigits` bytes: one is enough for all but the largest
/// trees.
template <std::size_t kDigits>
struct Leaves {
  alignas(Bytes) std::array<std::array<std::uint8_t, kBlockRows>, kDigits> digits;

  [[nodiscard]] STURDYBOOST_INLINE std::size_t operator[](std::size_t row) const {
    return kDigits == 1 ? digits[0][row] : digits[0][row] + 256U * digits[kDigits - 1][row];
  }

  template <class Mark>
  STURDYBOOST_INLINE void split(const Bin* bins, std::size_t rows, const Mark& mark,
                                std::size_t from, std::size_t to) {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < rows; row += kStep) {
      auto moves = simd::load<Bytes>(bins + row);
      mark(moves);
      for (std::size_t d = 0; d < kDigits; ++d) {
        const auto digit = static_cast<std::uint8_t>(from >> (8 * d));
        moves &= reinterpret_cast<Bytes>(simd::load<Bytes>(&digits[d][row]) == digit);
      }
      for (std::size_t d = 0; d < kDigits; ++d) {
        const auto change = static_cast<std::uint8_t>((from ^ to) >> (8 * d));
        simd::store(&digits[d][row], simd::load<Bytes>(&digits[d][row]) ^ (moves & change));
      }
    }
  }
};

STURDYBOOST_INLINE inline void add_four(double* scores, const Doubles& more) {
  simd::store(scores, simd::load<Doubles>(scores) + more);
}

// Three ways to add the values of the rows' leaves to their scores. `values` has `width` for each
// leaf.

template <class Leaves>
STURDYBOOST_INLINE inline void add_singly(const double* __restrict values, std::size_t width,
                                          const Leaves& leaves, RowRange rows,
                                          double* __restrict scores) {
  for (std::size_t row = rows.begin; row < rows.end; ++row)
    scores[row] += values[leaves[row] * width];
}

/// For up to eight leaves, whose values stay in registers.
template <class Isa, class Leaves>
STURDYBOOST_INLINE inline void add_from_menu(const double* values, std::size_t width,
                                             std::size_t count, const Leaves& leaves,
                                             std::size_t rows, double* scores) {
  std::array<double, 8> own{};
  for (std::size_t leaf = 0; leaf < count; ++leaf) own[leaf] = values[leaf * width];
  const typename Isa::Menu menu(own);
  std::size_t row = 0;
  for (; row + 8 <= rows; row += 8) {
    std::array<Doubles, 2> picked;
    menu.pick(&leaves.digits[0][row], picked);
    add_four(scores + row, picked[0]);
    add_four(scores + row + 4, picked[1]);
  }
  add_singly(values, width, leaves, {row, rows}, scores);
}

/// For two outputs, whose values one load fetches.
template <class Leaves>
STURDYBOOST_INLINE inline void add_in_pairs(const double* values, std::size_t width,
                                            const Leaves& leaves, std::size_t rows, double* first,
                                            double* second) {
  using Pair = double __attribute__((vector_size(16)));
  const auto pair = [&](std::size_t row) STURDYBOOST_INLINE {
    return simd::load<Pair>(values + leaves[row] * width);
  };
  std::size_t row = 0;
  for (; row + 4 <= rows; row += 4) {
    const Doubles even = __builtin_shufflevector(pair(row), pair(row + 2), 0, 1, 2, 3);
    const Doubles odd = __builtin_shufflevector(pair(row + 1), pair(row + 3), 0, 1, 2, 3);
    add_four(first + row, __builtin_shufflevector(even, odd, 0, 4, 2, 6));
    add_four(second + row, __builtin_shufflevector(even, odd, 1, 5, 3, 7));
  }
  add_singly(values, width, leaves, {row, rows}, first);
  add_singly(values + 1, width, leaves, {row, rows}, second);
}

template <std::size_t kDigits, class Isa>
STURDYBOOST_INLINE inline void add_tree(Isa isa, const Tree& tree, const BinColumns& columns,
                                        RowRange block, double* out, std::size_t stride) {
  const std::size_t rows = block.size();
  Leaves<kDigits> leaves{};
  std::array<Bin, kBlockRows> scratch;
  for (std::size_t i = 0; i < tree.splits.size(); ++i) {
    const Split& split = tree.splits[i];
    const Bin* bins = columns.read(split.rule.feature, block, scratch.data());
    split.rule.with_right_marker(isa, [&](const auto& mark) STURDYBOOST_INLINE {
      leaves.split(bins, rows, mark, split.leaf, i + 1);
    });
  }
  const std::size_t width = tree.width;
  for (std::size_t k = 0; k < width; ++k) {
    if (!tree.adds_to(k)) continue;
    const double* const values = tree.values.data() + k;
    double* const scores = out + (tree.output + k) * stride;
    if (tree.leaves() <= 8) {
      add_from_menu<Isa>(values, width, tree.leaves(), leaves, rows, scores);
    } else if (width == 1) {
      add_singly(values, 1, leaves, {0, rows}, scores);
    } else if (k + 1 < width) {
      add_in_pairs(values, width, leaves, rows, scores, scores + stride);
      ++k;
    } else {
      add_singly(values, width, leaves, {0, rows}, scores);
    }
  }
}

}  // namespace

Scores::Scores(std::size_t rows, std::span<const double> initial)
    : rows_(rows),
      outputs_(initial.size()),
      stride_(round_up(rows, 8)),
      values_(stride_ * outputs_) {
  for (std::size_t k = 0; k < outputs_; ++k) std::fill_n((*this)[k], rows, initial[k]);
}

void Scores::add(const Scores& other, double factor) {
  for (std::size_t k = 0; k < outputs_; ++k) {
    simd::for_each(rows_, [factor, out = (*this)[k], in = other[k]](std::size_t row)
                              STURDYBOOST_INLINE { out[row] += factor * in[row]; });
  }
}

void Scores::scale(double factor) {
  for (std::size_t k = 0; k < outputs_; ++k) {
    for (double& score : std::span((*this)[k], rows_)) score *= factor;
  }
}

void add_trees(std::span<const Tree> trees, const BinColumns& columns, RowRange block, double* out,
               std::size_t stride) {
  simd::vectorised([=, &columns](auto isa) {
    for (const Tree& tree : trees) {
      if (tree.leaves() <= 256) {
        add_tree<1>(isa, tree, columns, block, out, stride);
      } else {
        add_tree<2>(isa, tree, columns, block, out, stride);
      }
    }
  });
}

void add_trees(std::span<const Tree> trees, const BinColumns& columns, Scores& scores,
               const Context& context) {
  parallel_blocks(context, scores.rows(), routing_cost(trees), [&](RowRange block) {
    if (trees.size() > 1) context.checkpoint();
    add_trees(trees, columns, block, scores[0] + block.begin, scores.stride());
  });
}

double routing_cost(std::span<const Tree> trees) {
  if (trees.empty()) return 0;
  const Tree& typical = trees[trees.size() / 2];
  return static_cast<double>(trees.size() * (20 * typical.width + typical.leaves())) / 40;
}

}  // namespace sturdyboost

#include "tree/routing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace sturdyboost {
namespace {

using simd::Bytes;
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
      auto left = simd::load<Bytes>(bins + row);
      mark(left);
      Bytes moves = ~left;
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

/// Adds a small tree's values to eight rows at a time, and returns how many rows that served.
template <class Isa>
STURDYBOOST_INLINE inline std::size_t add_by_eights(const Tree& tree, std::size_t k,
                                                    std::span<const std::uint8_t> leaves,
                                                    double* scores) {
  std::array<double, 8> values{};
  if (tree.leaves() > values.size()) return 0;
  for (std::size_t leaf = 0; leaf < tree.leaves(); ++leaf)
    values[leaf] = tree.values[leaf * tree.width + k];
  const typename Isa::Menu menu(values);
  std::size_t row = 0;
  for (; row + 8 <= leaves.size(); row += 8) {
    std::array<simd::Doubles, 2> picked;
    menu.pick(&leaves[row], picked);
    simd::store(scores + row, simd::load<simd::Doubles>(scores + row) + picked[0]);
    simd::store(scores + row + 4, simd::load<simd::Doubles>(scores + row + 4) + picked[1]);
  }
  return row;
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
    split.rule.with_marker(isa, [&](const auto& mark) STURDYBOOST_INLINE {
      leaves.split(bins, rows, mark, split.leaf, i + 1);
    });
  }
  const std::size_t width = tree.width;
  for (std::size_t k = 0; k < width; ++k) {
    if (!tree.adds_to(k)) continue;
    const double* __restrict values = tree.values.data() + k;
    double* __restrict scores = out + (tree.output + k) * stride;
    std::size_t row = add_by_eights<Isa>(tree, k, std::span(leaves.digits[0]).first(rows), scores);
    if (width == 1) {
      for (; row < rows; ++row) scores[row] += values[leaves[row]];
    } else {
      for (; row < rows; ++row) scores[row] += values[leaves[row] * width];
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

#include "tree/row_set.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "support/random.hpp"
#include "support/row_loops.hpp"

namespace sturdyboost {
namespace {

/// The positions of each byte's set bits.
constexpr auto kPositions = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    unsigned found = 0;
    for (unsigned bit = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1U) != 0) table[byte][found++] = bit;
    }
  }
  return table;
}();

/// 64 bits, each set with probability `numerator` / 2^`digits`.
std::uint64_t random_word(std::uint64_t seed, unsigned numerator, unsigned digits) {
  std::uint64_t word = 0;
  for (unsigned digit = 0; digit < digits; ++digit) {
    word = ((numerator >> digit) & 1U) != 0 ? word | mix(seed, digit) : word & mix(seed, digit);
  }
  return word;
}

// Both listers write a few entries too many rather than branch on how many bits there are.
STURDYBOOST_INLINE inline void list_many(std::uint64_t word, std::size_t first,
                                         std::uint32_t* out) {
  simd::Ints base = simd::Ints{} + static_cast<std::int32_t>(first);
#pragma GCC unroll 8
  for (int byte = 0; byte < 8; ++byte, word >>= 8U, base += 8) {
    simd::store(out, base + simd::load<simd::Ints>(kPositions[word & 255U].data()));
    out += std::popcount(word & 255U);
  }
}

STURDYBOOST_INLINE inline void list_few(std::uint64_t word, std::size_t first, std::uint32_t* out) {
  do {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i, word &= word - 1) {
      *out++ = static_cast<std::uint32_t>(first + std::countr_zero(word));
    }
  } while (word != 0);
}

}  // namespace

RowSet::RowSet(std::span<const double> weights) {
  resize(weights.size());
  for (std::size_t w = 0; w < words_.size(); ++w) {
    const auto run = weights.subspan(w * kRowsPerWord);
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < std::min(run.size(), kRowsPerWord); ++i) {
      word |= std::uint64_t{run[i] > 0} << i;
    }
    words_[w] = word;
    count_ += std::popcount(word);
  }
}

void RowSet::resize(std::size_t rows) {
  if (rows != rows_) words_ = Buffer<std::uint64_t>(divide_up(rows, kRowsPerWord));
  rows_ = rows;
}

void RowSet::sample(const RowSet& all, double fraction, std::uint64_t seed,
                    const RowPlaces& places) {
  constexpr unsigned kDigits = 8;
  const auto numerator = static_cast<unsigned>(std::ceil(fraction * (1U << kDigits)));
  resize(all.rows_);
  if (numerator >= 1U << kDigits) {
    std::ranges::copy(all.words_.view(), words_.data());
    count_ = all.count_;
    return;
  }
  std::fill_n(words_.data(), words_.size(), 0);
  for (const RowPlaces::Run& run : places.runs()) {
    // Each piece lies within one word both in memory and in the whole table.
    for (std::size_t done = 0, length = 0; done < run.count; done += length) {
      const std::size_t local = run.local + done;
      const std::size_t global = run.global + done;
      length = std::min(run.count - done,
                        kRowsPerWord - std::max(local % kRowsPerWord, global % kRowsPerWord));
      const std::uint64_t drawn =
          random_word(mix(seed, global / kRowsPerWord), numerator, kDigits) >>
          (global % kRowsPerWord);
      words_[local / kRowsPerWord] |= (drawn & (~std::uint64_t{0} >> (kRowsPerWord - length)))
                                      << (local % kRowsPerWord);
    }
  }
  count_ = 0;
  for (std::size_t w = 0; w < words_.size(); ++w) {
    words_[w] &= all.words_[w];
    count_ += std::popcount(words_[w]);
  }
}

void RowSet::split(const Rule& rule, const BinColumns& columns, RowSet& right,
                   const Context& context) {
  right.resize(rows_);
  const auto split_stripe = [&](RowRange stripe, std::int64_t* moved) {
    *moved = simd::vectorised([&]<class Isa>(Isa isa) {
      std::int64_t count = 0;
      std::array<Bin, kBlockRows> scratch;
      std::uint64_t* const kept = words_.data();
      std::uint64_t* const gone = right.words_.data();
      rule.with_right_marker(isa, [&](const auto& mark) STURDYBOOST_INLINE {
        for (std::size_t begin = stripe.begin; begin < stripe.end; begin += kBlockRows) {
          const RowRange block{begin, std::min(begin + kBlockRows, stripe.end)};
          const Bin* bins = columns.read(rule.feature, block, scratch.data());
          for (std::size_t row = block.begin; row < block.end;
               row += kRowsPerWord, bins += kRowsPerWord) {
            auto low = simd::load<simd::Bytes>(bins);
            auto high = simd::load<simd::Bytes>(bins + sizeof low);
            mark(low);
            mark(high);
            const std::uint64_t to_right = Isa::bits(low) | std::uint64_t{Isa::bits(high)} << 32U;
            const std::size_t w = row / kRowsPerWord;
            const std::uint64_t members = kept[w];
            kept[w] = members & ~to_right;
            gone[w] = members & to_right;
            count += std::popcount(members & to_right);
          }
        }
      });
      return count;
    });
  };
  right.count_ =
      static_cast<std::size_t>(sum_own_stripes(context, rows_, 0.05, 1, split_stripe)[0]);
  count_ -= right.count_;
}

std::size_t RowSet::list(RowRange& rows, std::span<std::uint32_t> out) const {
  const bool few = count_ * 12 < rows_;
  return simd::vectorised([&](auto /*isa*/) {
    const std::uint64_t* const words = words_.data();
    const std::size_t end = rows.end;
    std::size_t row = rows.begin;
    std::size_t written = 0;
    for (; row < end && written + kRowsPerWord + 8 <= out.size(); row += kRowsPerWord) {
      const std::uint64_t word = words[row / kRowsPerWord];
      if (few) {
        list_few(word, row, &out[written]);
      } else {
        list_many(word, row, &out[written]);
      }
      written += std::popcount(word);
    }
    rows.begin = std::min(row, end);
    return written;
  });
}

}  // namespace sturdyboost

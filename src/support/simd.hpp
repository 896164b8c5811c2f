#pragma once

// Run-time choice of instruction set. A kernel is written once, as a lambda of plain loops or
// vector types, and `vectorised` compiles a copy of it for each set.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/// Clang's `flatten` inlines one level only, so whatever a kernel calls carries this.
#define STURDYBOOST_INLINE __attribute__((always_inline))

namespace sturdyboost::simd {

using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));
using Doubles = double __attribute__((vector_size(32)));
using Bytes = std::uint8_t __attribute__((vector_size(32)));
using SignedBytes = std::int8_t __attribute__((vector_size(32)));

template <class Vector>
STURDYBOOST_INLINE inline Vector load(const void* source) {
  Vector vector;
  std::memcpy(&vector, source, sizeof vector);
  return vector;
}

template <class Vector>
STURDYBOOST_INLINE inline void store(void* target, const Vector& vector) {
  std::memcpy(target, &vector, sizeof vector);
}

STURDYBOOST_INLINE inline Floats to_floats(Ints ints) {
  return __builtin_convertvector(ints, Floats);
}

/// A set of byte values, laid out for a lookup by the value's low four bits.
struct ByteSet {
  std::array<std::uint8_t, 32> bits{};

  static constexpr unsigned slot(unsigned value) { return (value & 15U) | (value >> 7U << 4U); }
  static constexpr unsigned bit(unsigned value) { return 1U << ((value >> 4U) & 7U); }
  void insert(unsigned value) { bits[slot(value)] |= bit(value); }
  [[nodiscard]] bool contains(unsigned value) const {
    return (bits[slot(value)] & bit(value)) != 0;
  }
  [[nodiscard]] ByteSet complement() const {
    ByteSet others = *this;
    for (std::uint8_t& byte : others.bits) byte ^= 255U;
    return others;
  }
  bool operator==(const ByteSet&) const = default;
};

/// The few operations that vector types cannot express, for any processor.
struct Portable {
  /// Bit i is set if byte i of the mask is.
  static std::uint32_t bits(const Bytes& mask) {
    std::uint32_t result = 0;
    unsigned shift = 0;
    for (const std::uint64_t word : load<std::array<std::uint64_t, 4>>(&mask)) {
      const std::uint64_t packed = ((word & 0x8080808080808080U) * 0x0002040810204081U) >> 56U;
      result |= static_cast<std::uint32_t>(packed << shift);
      shift += 8;
    }
    return result;
  }

  /// Replaces each byte by all ones if it is in the set, and otherwise by zero.
  static void look_up(const ByteSet& set, Bytes& values) {
    for (std::size_t i = 0; i < sizeof values; ++i) values[i] = set.contains(values[i]) ? 0xFF : 0;
  }

  /// Eight numbers, to be picked by index.
  struct Menu {
    std::array<double, 8> numbers;

    explicit Menu(const std::array<double, 8>& given) : numbers(given) {}
    void pick(const std::uint8_t* eight_indices, std::array<Doubles, 2>& out) const {
      for (std::size_t i = 0; i < 8; ++i) out[i / 4][i % 4] = numbers[eight_indices[i]];
    }
  };
};

/// Whether kernels use AVX2: true where the processor has it, unless STURDYBOOST_PORTABLE is set.
extern std::atomic<bool> use_avx2;

template <class Kernel>
[[gnu::flatten]] auto run_portable(Kernel kernel) {
  return kernel(Portable{});
}

#ifdef __x86_64__
struct Avx2 {
  [[gnu::target("avx2")]] static std::uint32_t bits(const Bytes& mask) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(mask)));
  }

  [[gnu::target("avx2")]] static void look_up(const ByteSet& set, Bytes& values) {
    const auto* halves = reinterpret_cast<const __m128i*>(set.bits.data());
    const auto low = _mm256_broadcastsi128_si256(_mm_loadu_si128(halves));
    const auto high = _mm256_broadcastsi128_si256(_mm_loadu_si128(halves + 1));
    const auto powers = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201U));
    // A shuffle gives 0 where the index's top bit is set, which picks the half.
    const auto slots = _mm256_shuffle_epi8(low, reinterpret_cast<__m256i>(values)) |
                       _mm256_shuffle_epi8(high, reinterpret_cast<__m256i>(values ^ 0x80));
    const auto bit = _mm256_shuffle_epi8(powers, reinterpret_cast<__m256i>(values >> 4));
    values = reinterpret_cast<Bytes>(_mm256_cmpeq_epi8(slots & bit, bit));
  }

  /// Eight doubles fill two registers, but their low or their high halves fit in one.
  struct Menu {
    Floats low;
    Floats high;

    [[gnu::target("avx2")]] explicit Menu(const std::array<double, 8>& given) {
      const auto first = _mm256_castpd_ps(_mm256_loadu_pd(given.data()));
      const auto second = _mm256_castpd_ps(_mm256_loadu_pd(&given[4]));
      low = __builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14);
      high = __builtin_shufflevector(first, second, 1, 3, 5, 7, 9, 11, 13, 15);
    }
    [[gnu::target("avx2")]] void pick(const std::uint8_t* eight_indices,
                                      std::array<Doubles, 2>& out) const {
      // Unpacking works within each half of a register, and this order makes up for that.
      const auto order = _mm256_setr_epi32(0, 1, 4, 5, 2, 3, 6, 7);
      const auto indices =
          _mm256_shuffle_epi8(_mm256_set1_epi64x(load<long long>(eight_indices)), order);
      const auto lows = _mm256_permutevar8x32_ps(low, indices);
      const auto highs = _mm256_permutevar8x32_ps(high, indices);
      out = {_mm256_castps_pd(_mm256_unpacklo_ps(lows, highs)),
             _mm256_castps_pd(_mm256_unpackhi_ps(lows, highs))};
    }
  };
};

template <class Kernel>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]] auto run_avx2(Kernel kernel) {
  return kernel(Avx2{});
}
#endif

/// Runs `kernel(target)` compiled for this processor; `target` is `Portable` or a faster twin.
template <class Kernel>
auto vectorised(const Kernel& kernel) {
#ifdef __x86_64__
  if (use_avx2.load(std::memory_order_relaxed)) return run_avx2(kernel);
#endif
  return run_portable(kernel);
}

/// Runs `body(i)` for each i below `count`, several at a time. No call may read what another
/// writes.
template <class Body>
void for_each(std::size_t count, const Body& body) {
  vectorised([count, body](auto /*target*/) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < count; ++i) body(i);
  });
}

}  // namespace sturdyboost::simd

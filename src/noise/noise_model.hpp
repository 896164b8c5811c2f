#pragma once

#include <sturdyboost/matrix.hpp>

#include <array>
#include <cstddef>

#include "noise/blend_fit.hpp"
#include "noise/noise_facts.hpp"
#include "support/context.hpp"

namespace sturdyboost {

struct NoiseModel {
  /// Row: true class; column: given label.
  Matrix matrix;
  Blend blend;
  /// The expected share of wrong labels, and an interval that holds it with probability 0.95.
  double rate = 0;
  std::array<double, 2> interval{};
  /// How many times likelier than its label another class must be for a row to be flagged. Where
  /// the labels may well be clean, a flag must hold up even under a mere trace of noise.
  double caution = 1;
};

/// The likeliest flip in a noise matrix.
struct Mistake {
  std::size_t true_class = 0;
  std::size_t label = 1;
  double chance = 0;
  double mean_of_others = 0;
};
Mistake most_common_mistake(const Matrix& noise);

/// Infers how labels went wrong. With few rows or overlapping classes many noise matrices explain
/// the labels about equally well, so it weighs them all by their posterior probability.
NoiseModel estimate_noise(const Evidence& evidence, const NoiseFacts& facts,
                          const Context& context);

}  // namespace sturdyboost

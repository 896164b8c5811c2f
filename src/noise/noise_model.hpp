#pragma once

#include <sturdyboost/matrix.hpp>

#include <array>
#include <cstddef>
#include <optional>

#include "noise/blend_fit.hpp"
#include "noise/noise_facts.hpp"
#include "support/context.hpp"

namespace sturdyboost {

/// A stated rate that lies far outside the interval which the labels alone give.
struct Dispute {
  double stated = 0;
  std::array<double, 2> inferred{};
  /// A rate that is too high gives way to the inferred one. Any other statement stands.
  bool is_obeyed = true;

  [[nodiscard]] bool is_too_high() const { return stated > inferred[1]; }
};

struct NoiseModel {
  /// Row: true class; column: given label.
  Matrix matrix;
  Blend blend;
  /// The expected share of flipped labels, and an interval that holds it with probability 0.95.
  double rate = 0;
  std::array<double, 2> interval{};
  /// Set where overlap would explain the labels too: the best guess at the rate, which the matrix
  /// and the blend do not assume.
  std::optional<double> unproven_rate = std::nullopt;
  /// How many times likelier than its label another class must be for a row to be flagged. A flag
  /// must hold up at the low end of the interval.
  double odds_to_flag = 1;
  /// Whether the scores predict the labels better than chance.
  bool has_signal = true;
  std::optional<Dispute> dispute = std::nullopt;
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

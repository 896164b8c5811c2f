#pragma once

#include <optional>
#include <span>

#include "audit/sources.hpp"

namespace sturdyboost {

/// Decides whether some values of a column are a source of errors. All of it is of one sample.
struct Trial {
  Problem rows;
  std::span<const double> values;
  /// From a model that never saw the accused rows.
  const Glance& blind;
  /// From a model that saw them, with its noise.
  const Scores& informed;
  const Matrix& informed_noise;
  Context context;

  /// The source, without its column and rows. If `may_move`, the stretch's ends are fitted too.
  [[nodiscard]] std::optional<Source> hear(Stretch accused, bool may_move) const;
};

}  // namespace sturdyboost

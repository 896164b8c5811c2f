#pragma once

// A source is a clerk, site, batch or stretch of time whose labels go wrong in a way of their own.

#include <sturdyboost/matrix.hpp>
#include <sturdyboost/model.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "audit/source_screen.hpp"
#include "noise/sturdy.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {

/// Sources are sought in a sample of this many rows.
inline constexpr std::size_t kRowsForSources = 20'000;
/// In a wider table only the columns that the user named as sources are suspected.
inline constexpr std::size_t kMostFeaturesToSuspect = 500;

struct Source {
  const Column* column;
  Stretch values;
  /// Row: true class; column: given label.
  Matrix matrix;
  /// The share of its labels that are wrong, and how sure that is.
  double rate = 0;
  double rate_deviation = 0;
  /// Its share of the table's weight, and its rows in this worker's memory.
  double share = 0;
  std::vector<std::size_t> rows = {};

  /// As in "'clerk' is 'C'".
  [[nodiscard]] std::string description() const;
  /// As for `NoiseModel`.
  [[nodiscard]] double odds_to_flag() const;
};

struct PossibleSource {
  const Column* column;
  /// Whether the user named it as a source, so that no model has learnt from it.
  bool is_named;
};
/// The named sources, and then the data's columns for those `features` that are in use.
std::vector<PossibleSource> possible_sources(const Dataset& data,
                                             std::span<const Feature> features);

/// What a fit to all rows has shown.
struct FirstLook {
  /// For every row, with the noise that goes with them.
  const Scores& best;
  const Matrix& noise;
  /// If set, gives the sample's scores from a model in which no column can change another's effect.
  std::function<Scores()> additive = nullptr;
};

/// Gives the sample's scores from a model that learnt only from the rows with these weights.
using BlindLook = std::function<Glance(std::span<const double> weights, const RowSample& sample)>;

/// Screens the columns, and tries the best leads against a model that never saw their rows.
///
/// Rows are a source if a noise matrix of their own explains their labels far better than any shift
/// of the odds, and as well as a model that was free to learn what is special about them.
std::vector<Source> find_sources(const Problem& problem, std::span<const PossibleSource> columns,
                                 const FirstLook& first, const BlindLook& look_without,
                                 const Context& context);

std::vector<double> weights_without(std::span<const Source> sources,
                                    std::span<const double> weights);

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/audit.hpp>
#include <sturdyboost/model.hpp>
#include <sturdyboost/options.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "data/binned_data.hpp"
#include "model/ensemble.hpp"
#include "support/context.hpp"
#include "tree/routing.hpp"

namespace sturdyboost {

/// What a trainer is asked to learn. It owns nothing, so a fold or a refit is a copy of this with
/// other weights. Each span is empty or has an entry for every row of `data`.
struct Problem {
  const BinnedData* data;
  std::span<const std::string> classes;
  std::span<const std::int32_t> labels;
  /// A row of weight 0 is scored but not learnt from.
  std::span<const double> weights;
  /// The weights of the rows whose loss stops training early.
  std::span<const double> validation = {};
  std::uint64_t seed = 0;

  std::span<const std::uint8_t> verified = {};
  std::span<const std::int64_t> groups = {};
  std::span<const double> times = {};
  /// A key that the copies of one record share. See `ProblemWithRecords`.
  std::span<const std::uint64_t> records = {};
  /// Null if the user knows nothing of the noise.
  const NoiseKnowledge* knowledge = nullptr;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  /// The training rows' features. Any validation rows follow those rows.
  [[nodiscard]] const Table& table() const { return *data->tables().front(); }
  [[nodiscard]] std::size_t outputs() const { return outputs_for(classes.size()); }

  [[nodiscard]] Problem weighted(std::span<const double> other_weights) const {
    Problem other = *this;
    other.weights = other_weights;
    return other;
  }
  /// Whether several fits are faster side by side, on a thread each, than in turn on all threads.
  [[nodiscard]] bool is_small() const {
    return static_cast<double>(rows()) * data->cells_per_row() < 4e6;
  }
};

/// What a trainer returns.
struct BoosterFit {
  Ensemble ensemble;
  /// The ensemble's scores for every row. If all rows have weight, they may be held-out scores.
  Scores scores;
  /// If not, the scores are calibrated afterwards.
  bool is_log_odds = false;
  /// The trainer fills in the status, notes, figures, rounds, and the options that it chose.
  TrainingSummary summary = {};
  std::vector<std::size_t> removed_rows = {};
  Matrix noise_matrix = {};
};

using Trainer = std::function<BoosterFit(const Problem&, const Context&)>;

}  // namespace sturdyboost

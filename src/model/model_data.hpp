#pragma once

#include <sturdyboost/model.hpp>

#include <string>
#include <vector>

#include "data/bin_columns.hpp"
#include "data/schema.hpp"
#include "model/ensemble.hpp"
#include "model/tree_walk.hpp"
#include "support/context.hpp"

namespace sturdyboost {

/// Everything that a `Model` is.
struct ModelData {
  Schema schema;
  std::vector<std::string> classes;
  LabelType label_type = LabelType::kText;
  std::string label_name;
  Ensemble ensemble;
  /// Scores times this are log-odds: probabilities are their sigmoid (two classes) or softmax.
  double sharpness = 1;
  std::vector<double> importances;
  TrainingSummary summary;
  Matrix noise_matrix;
  /// The training rows' `row_sketch`, or empty.
  std::vector<std::int64_t> row_sketch;

  /// For each feature, from `compile`: whether any split tests it, and its bins.
  std::vector<std::uint8_t> used;
  std::vector<BinCoder> coders;
  TreeWalk walk;

  /// The bins of the table's columns that the trees test. Throws if the table does not fit.
  [[nodiscard]] BinColumns code(const Table& table, const Context& context) const;
};

/// Makes a model that bins numbers at its own thresholds alone, and renumbers its rules to match.
/// A trained model and one read from its file both come through here, so they are the same.
Model compile(ModelData data);

/// Each feature's share of the gain of the ensemble's splits or, if it is linear, of its slopes.
std::vector<double> gain_shares(const Ensemble& ensemble, std::size_t features);

}  // namespace sturdyboost

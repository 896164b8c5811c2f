#pragma once

#include <sturdyboost/audit.hpp>
#include <sturdyboost/model.hpp>
#include <sturdyboost/options.hpp>
#include <sturdyboost/runtime.hpp>
#include <sturdyboost/table.hpp>
#include <sturdyboost/team.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sturdyboost {

struct TrainSettings {
  /// A name from `methods()`; empty for the default.
  std::string method = {};
  Options options = {};
  std::uint64_t seed = 0;
  /// Training stops once the loss on these rows has not improved for `patience` rounds.
  std::optional<Dataset> validation = std::nullopt;
  /// For the methods that model the noise.
  NoiseKnowledge knowledge = {};
  /// If given, the data is this worker's part of a larger table. Results by row are for that part.
  std::shared_ptr<const Team> team = nullptr;
  /// A pretrained encoder whose vectors join the words of each text: see encoder.hpp.
  std::string encoder = {};
};

struct Fit {
  Model model;
  /// The rows that peeling left out, ascending.
  std::vector<std::size_t> removed_rows;
  /// The audit of the training labels, which the default method makes as it trains.
  std::optional<Audit> audit;
};

/// Fits a classifier. The result depends on the data and the settings alone.
Fit train(const Dataset& data, const TrainSettings& settings = {}, const Runtime& runtime = {});

}  // namespace sturdyboost

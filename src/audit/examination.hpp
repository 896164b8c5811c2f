#pragma once

#include <sturdyboost/audit.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "audit/sources.hpp"
#include "noise/sturdy.hpp"

namespace sturdyboost {

/// All that an audit is made from.
struct Examination {
  const Problem& problem;
  /// The problem's rows, but for any validation rows at its end.
  const Dataset& data;
  const Opinions& opinions;
  /// Of the rows outside the sources.
  const NoiseModel& noise;
  const NoiseFacts& facts;
  std::span<const Source> sources;
  /// The features that the model leans on most, and those left out as row counters.
  std::vector<const Column*> telling_columns = {};
  std::vector<const Column*> counters = {};
  /// Of the data's features, if the problem was binned from them.
  const Schema* schema = nullptr;
  /// Whether the model leans on texts more than on all else.
  bool rests_on_text = false;
  /// The model that scored the rows, if it was not trained for this audit.
  const Model* given_model = nullptr;
  bool was_cut_short = false;
  const Context& context;
};

/// Judges each label, makes the findings and writes the verdict.
Audit examine(const Examination& examination);

}  // namespace sturdyboost

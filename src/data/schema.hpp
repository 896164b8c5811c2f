#pragma once

#include <sturdyboost/feature.hpp>
#include <sturdyboost/table.hpp>

#include <span>
#include <string>
#include <vector>

#include "support/context.hpp"

namespace sturdyboost {

/// What a model remembers of its training table's columns.
struct Schema {
  std::vector<Feature> features;
  bool positional = false;
  /// The last features may be summaries: see summaries.hpp. For each, the feature that it is of.
  std::vector<std::size_t> sources = {};
  /// The first of each run of summaries that are a model's log-odds, one for each output.
  std::vector<std::size_t> opinions = {};

  /// How many features are the table's own.
  [[nodiscard]] std::size_t inputs() const { return features.size() - sources.size(); }
  [[nodiscard]] std::size_t input_of(std::size_t feature) const {
    return feature < inputs() ? feature : sources[feature - inputs()];
  }

  /// The table's column for each feature; null for an ignored one. Throws if one is absent.
  [[nodiscard]] std::vector<const Column*> columns_in(const Table& table) const;
};

/// Describes a training table, and adds to `notes` what it leaves out.
Schema infer_schema(const Table& table, std::span<const double> weights,
                    std::vector<std::string>& notes, const Context& context);

}  // namespace sturdyboost

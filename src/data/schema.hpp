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

  /// The table's column for each feature; null for an ignored one. Throws if one is absent.
  [[nodiscard]] std::vector<const Column*> columns_in(const Table& table) const;
};

/// Describes a training table, and adds to `notes` what it leaves out.
Schema infer_schema(const Table& table, std::span<const double> weights,
                    std::vector<std::string>& notes, const Context& context);

}  // namespace sturdyboost

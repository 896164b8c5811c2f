#pragma once

#include <sturdyboost/audit.hpp>

#include <vector>

#include "audit/contradictions.hpp"
#include "audit/examination.hpp"

namespace sturdyboost {

struct Findings {
  /// Gravest first.
  std::vector<Finding> list;
  /// Whether one of them means that even random flips could go unseen.
  bool is_blind = false;
};

Findings make_findings(const Examination& examination, const Contradictions& contradictions);

}  // namespace sturdyboost

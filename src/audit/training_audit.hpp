#pragma once

#include <sturdyboost/audit.hpp>

#include <cstddef>
#include <span>

#include "audit/judgement.hpp"
#include "noise/sturdy.hpp"

namespace sturdyboost {

struct AuditedFit {
  BoosterFit boosted;
  Audit audit;
  /// For the rows that training left out.
  RowJudge judge;
};

/// Fits the default method and audits its labels. If errors gather in a source, it fits again
/// without that source's rows. `counters` are the features that were left out as row counters.
AuditedFit fit_and_audit(const Problem& given, const Dataset& data,
                         std::span<const std::size_t> counters, const SturdyOptions& options,
                         const Context& context);

}  // namespace sturdyboost

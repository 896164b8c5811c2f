#include "audit/examination.hpp"

#include <algorithm>

#include "audit/contradictions.hpp"
#include "audit/findings.hpp"
#include "audit/judgement.hpp"
#include "audit/verdict.hpp"

namespace sturdyboost {
namespace {

/// Widens the intervals by what the findings and the user's statement leave open.
void bound_wrong_labels(Audit& audit, const Examination& examination, bool is_blind) {
  auto& [low, high] = audit.noise_rate_interval;
  const std::optional<Dispute>& dispute = examination.noise.dispute;
  const bool is_stated = examination.facts.states_noise() && !dispute;
  if (is_blind && !is_stated)
    high = std::max(high, 1 - 1 / static_cast<double>(audit.classes.size()));
  // A bound that would be written as 0.0% proves nothing.
  if (low < 0.0005) low = 0;
  audit.wrong_share_interval = {low, is_stated && examination.sources.empty() ? high : 1};
  if (dispute && dispute->is_obeyed) {
    low = std::min(low, dispute->inferred[0]);
    high = std::max(high, dispute->inferred[1]);
    audit.wrong_share_interval[0] = dispute->inferred[0];
  }
}

}  // namespace

Audit examine(const Examination& examination) {
  Audit audit = judge_labels(examination);
  const Contradictions contradictions(examination);
  contradictions.raise_suspicion(audit, examination);
  Findings findings = make_findings(examination, contradictions);
  audit.findings = std::move(findings.list);
  bound_wrong_labels(audit, examination, findings.is_blind);
  write_verdict(audit, examination, findings.is_blind);
  return audit;
}

}  // namespace sturdyboost

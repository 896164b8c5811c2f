#include "audit/contradictions.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "audit/row_sketch.hpp"
#include "select/duplicate_rows.hpp"
#include "support/math.hpp"
#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostRowsToMatch = 4'000'000;
/// The key of a row that is compared with no other.
constexpr std::uint64_t kAlone = 0;

Conflicts conflicts_among(std::span<const std::uint64_t> own_keys, const Examination& examination) {
  const RowSample sample(examination.context, own_keys.size(), kMostRowsToMatch);
  const std::vector<std::uint64_t> keys =
      sample.gather([&](std::size_t row) { return own_keys[row]; });
  const std::vector<std::int32_t> labels = sample.take(examination.problem.labels);
  boost::unordered_flat_map<std::uint64_t, std::int32_t> first_labels(keys.size());
  boost::unordered_flat_map<std::uint64_t, std::size_t> sets;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] != kAlone &&
        first_labels.try_emplace(keys[i], labels[i]).first->second != labels[i])
      sets.try_emplace(keys[i], sets.size());
  }
  Conflicts conflicts;
  if (sets.empty()) return conflicts;
  conflicts.votes.assign(sets.size(), std::vector<double>(examination.problem.classes.size()));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto set = sets.find(keys[i]);
    if (set == sets.end()) continue;
    ++conflicts.votes[set->second][labels[i]];
    ++conflicts.rows;
  }
  conflicts.outvoted = conflicts.rows;
  for (const auto& votes : conflicts.votes)
    conflicts.outvoted -= static_cast<std::size_t>(std::ranges::max(votes));
  for (const auto [row, position] : sample.members()) {
    if (const auto set = sets.find(keys[position]); set != sets.end())
      conflicts.own_rows.push_back({row, set->second});
  }
  return conflicts;
}

Conflicts identifier_conflicts(const Column& ids, const Examination& examination) {
  const bool is_text = is_coded(ids.kind());
  std::vector<std::uint64_t> keys(ids.rows());
  if (is_text) keys = row_hashes(std::array{&ids}, ids.rows(), examination.context);
  // Identifiers need every digit.
  for (std::size_t row = 0; !is_text && row < keys.size(); ++row)
    keys[row] =
        std::isnan(ids.at(row)) ? kAlone : mix(0, std::bit_cast<std::uint64_t>(ids.at(row)));
  return conflicts_among(keys, examination);
}

Conflicts copy_conflicts(const Examination& examination) {
  const Problem& problem = examination.problem;
  const Context& context = examination.context;
  const Table& table = examination.data.features;
  std::vector<std::uint64_t> keys =
      row_hashes(examination.schema->columns_in(table), table.rows(), context);
  if (conflicts_among(keys, examination).votes.empty()) return {};
  if (!problem.data->schema().opinions.empty()) {
    // The bins say little of a text or a vector, but rows that repeat by nature are no one record.
    std::ranges::transform(keys, problem.records, keys.begin(), mix);
    return conflicts_among(keys, examination);
  }
  // Features go together, so rows repeat far more often than if they were independent.
  const double log_rows = math::log(static_cast<double>(RowPlaces(context, table.rows()).total()));
  const std::vector<double> log_expected = log_expected_repeats(*problem.data, context);
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (log_expected[row] > kLogPlausibleRepeats - log_rows / 2) keys[row] = kAlone;
  }
  return conflicts_among(keys, examination);
}

/// The chance that the set's true class is not the label, if each label is right nine times in ten.
double chance_outvoted(std::span<const double> votes, std::span<const double> chances,
                       std::size_t label) {
  const double log_odds_of_vote = math::log(9.0 * static_cast<double>(votes.size() - 1));
  const double most = std::ranges::max(votes);
  const auto support = [&](std::size_t k) {
    return (chances[k] + 1e-9) * math::exp(log_odds_of_vote * (votes[k] - most));
  };
  double total = 0;
  for (std::size_t k = 0; k < votes.size(); ++k) total += support(k);
  return 1 - support(label) / total;
}

}  // namespace

Contradictions::Contradictions(const Examination& examination) {
  if (examination.data.ids)
    of_identifiers = identifier_conflicts(*examination.data.ids, examination);
  if (examination.schema != nullptr) of_copies = copy_conflicts(examination);
  if (examination.rests_on_text) {
    of_near_texts = conflicts_among(
        examination.problem.records.first(examination.data.features.rows()), examination);
  }
}

void Contradictions::raise_suspicion(Audit& audit, const Examination& examination) const {
  for (const Conflicts* conflicts : {&of_identifiers, &of_copies}) {
    for (const auto [row, set] : conflicts->own_rows) {
      // A verified or trusted label stays beyond suspicion.
      if (audit.p_wrong[row] == 0) continue;
      audit.p_wrong[row] =
          std::max(audit.p_wrong[row],
                   chance_outvoted(conflicts->votes[set], audit.held_out_probabilities.row(row),
                                   examination.problem.labels[row]));
    }
  }
}

}  // namespace sturdyboost

#include "words/lexicon.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// Stands in for an intercept, which would also move a text that has no known term off the prior.
constexpr TermKey kAnyKnownTerm = 0;
constexpr float kValueOfAnyKnownTerm = 0.2F;

float sublinear(float count) { return count == 1 ? 1 : static_cast<float>(1 + math::log(count)); }

}  // namespace

Lexicon::Lexicon(std::vector<TermKey> keys, std::vector<std::uint32_t> holders, std::uint32_t texts)
    : keys_(std::move(keys)),
      holders_(std::move(holders)),
      texts_(texts),
      rarities_(keys_.size()),
      places_(keys_.size()) {
  for (std::uint32_t term = 0; term < keys_.size(); ++term) {
    places_.try_emplace(keys_[term], term);
    const double rarity = 1 + math::log((1.0 + texts_) / (1.0 + std::min(holders_[term], texts_)));
    // Squared, since the mistakes of a rule or a habit hang on common words.
    rarities_[term] = static_cast<float>(rarity * rarity);
  }
}

Lexicon Lexicon::of(const Corpus& corpus, std::size_t most, const std::vector<bool>& is_copy) {
  const auto texts = static_cast<std::uint32_t>(corpus.counts().rows());
  std::vector<std::uint32_t> of_unit(corpus.units());
  for (std::size_t text = 0; text < texts; ++text) {
    if (!is_copy.empty() && is_copy[text]) continue;
    for (const auto& entry : corpus.counts().row(text)) ++of_unit[entry.column];
  }
  // A run of letters counts once for each word that has it, which is near enough.
  boost::unordered_flat_map<TermKey, std::uint32_t> of_term(corpus.units());
  for (std::size_t unit = 0; unit < corpus.units(); ++unit) {
    if (of_unit[unit] <= 1 && !corpus.is_spelling(unit)) continue;
    for (const TermKey key : corpus.terms(unit)) {
      std::uint32_t& holders = of_term[key];
      holders = std::min(holders + of_unit[unit], texts);
    }
  }
  of_term[kAnyKnownTerm] = texts;
  std::vector<std::uint64_t> ranked;
  for (const auto& [key, holders] : of_term) {
    if (holders > 1) ranked.push_back(std::uint64_t{holders} << 32U | key);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), most));
  std::vector<TermKey> keys;
  std::vector<std::uint32_t> holders;
  for (const std::uint64_t both : ranked) {
    keys.push_back(static_cast<TermKey>(both));
    holders.push_back(static_cast<std::uint32_t>(both >> 32U));
  }
  return {std::move(keys), std::move(holders), texts};
}

Lexicon::Reading Lexicon::read(const Corpus& corpus) const {
  SparseMatrix parts(keys_.size());
  std::vector<std::uint32_t> columns(corpus.units(), kUnknown);
  std::vector<float> powers;
  for (std::size_t unit = 0; unit < corpus.units(); ++unit) {
    float power = 0;
    for (const TermKey key : corpus.terms(unit)) {
      const auto found = places_.find(key);
      if (found == places_.end()) continue;
      parts.add(found->second, rarities_[found->second]);
      power += rarities_[found->second] * rarities_[found->second];
    }
    if (power == 0) continue;
    columns[unit] = static_cast<std::uint32_t>(parts.rows());
    powers.push_back(power);
    parts.end_row();
  }

  const auto any_known = static_cast<std::uint32_t>(parts.rows());
  if (const auto found = places_.find(kAnyKnownTerm); found != places_.end())
    parts.add(found->second, kValueOfAnyKnownTerm);
  parts.end_row();

  SparseMatrix rows(parts.rows());
  rows.reserve(corpus.counts().size() + corpus.counts().rows());
  for (std::size_t text = 0; text < corpus.counts().rows(); ++text) {
    std::array<float, 2> halves{};
    for (const auto [unit, count] : corpus.counts().row(text)) {
      if (columns[unit] == kUnknown) continue;
      halves[corpus.is_spelling(unit)] +=
          sublinear(count) * sublinear(count) * powers[columns[unit]];
    }
    for (float& half : halves) half = half > 0 ? std::sqrt(0.5F / half) : 0;
    for (const auto [unit, count] : corpus.counts().row(text)) {
      if (columns[unit] != kUnknown)
        rows.add(columns[unit], sublinear(count) * halves[corpus.is_spelling(unit)]);
    }
    if (halves[0] + halves[1] > 0) rows.add(any_known, 1);
    rows.end_row();
  }
  return {{std::move(rows), std::move(parts)}, std::move(columns)};
}

}  // namespace sturdyboost

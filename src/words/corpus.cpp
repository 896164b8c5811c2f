#include "words/corpus.hpp"

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace sturdyboost {
namespace {

// Model files depend on these and on how terms are hashed.
constexpr std::size_t kShortestRun = 3;
constexpr std::size_t kLongestRun = 5;
constexpr std::uint64_t kRunSeed = 1;
/// Stands for the start or the end of a text in a pair.
constexpr std::uint64_t kEdge = 2;

TermKey key_of(std::uint64_t hash) { return static_cast<TermKey>(hash >> 32U); }

/// With a space at either end, so that a prefix differs from the same letters further in.
void add_runs(std::u32string_view letters, std::vector<TermKey>& terms) {
  const std::size_t padded = letters.size() + 2;
  for (std::size_t first = 0; first + kShortestRun <= padded; ++first) {
    std::uint64_t hash = kRunSeed;
    for (std::size_t at = first; at < std::min(first + kLongestRun, padded); ++at) {
      hash = mix(hash, at == 0 || at + 1 == padded ? U' ' : letters[at - 1]);
      if (at - first + 1 >= kShortestRun) terms.push_back(key_of(hash));
    }
  }
}

}  // namespace

void Corpus::add(std::string_view text) {
  last_tokens_ = tokens_.split(text);
  uses_.clear();
  std::uint64_t before = kEdge;
  for (std::uint32_t i = 0; i < last_tokens_.size(); ++i) {
    const Token& token = last_tokens_[i];
    const std::uint32_t word = word_unit(token);
    uses_.push_back({word, i, i});
    uses_.push_back({word + 1, i, i});
    uses_.push_back(
        {pair_unit(std::exchange(before, token.hash), token.hash), std::max(i, 1U) - 1, i});
    if (i + 1 == last_tokens_.size()) uses_.push_back({pair_unit(token.hash, kEdge), i, i});
  }
  // That a text is empty can be learnt from too.
  if (last_tokens_.empty()) counts_.add(pair_unit(kEdge, kEdge), 1);
  for (const Use& use : uses_) ++tally_[use.unit];
  for (const Use& use : uses_) {
    if (const std::uint32_t count = std::exchange(tally_[use.unit], 0); count > 0)
      counts_.add(use.unit, static_cast<float>(count));
  }
  counts_.end_row();
}

std::uint32_t Corpus::word_unit(const Token& token) {
  const auto [entry, is_new] = words_.try_emplace(token.hash, units());
  if (is_new) {
    terms_.push_back(key_of(token.hash));
    end_unit(false);
    add_runs(tokens_.letters(token), terms_);
    end_unit(true);
  }
  return entry->second;
}

std::uint32_t Corpus::pair_unit(std::uint64_t first, std::uint64_t second) {
  const auto [entry, is_new] = pairs_.try_emplace(mix(first, second), units());
  if (is_new) {
    terms_.push_back(key_of(entry->first));
    end_unit(false);
  }
  return entry->second;
}

void Corpus::end_unit(bool is_spelling) {
  is_spelling_.push_back(is_spelling ? 1 : 0);
  starts_.push_back(terms_.size());
  tally_.push_back(0);
}

}  // namespace sturdyboost

// Candidates come from bands of minimum hashes (Broder 1997), and are then compared in full.

#include "words/near_texts.hpp"

#include <algorithm>
#include <array>

#include "support/random.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kBands = 8;
constexpr std::size_t kHashesInBand = 3;

using Bands = std::array<std::uint32_t, kBands>;

Bands bands_of(const Corpus& corpus, std::size_t text) {
  constexpr std::size_t kHashes = kBands * kHashesInBand;
  constexpr auto kFactors = [] {
    std::array<std::uint32_t, kHashes> odd{};
    for (std::size_t i = 0; i < kHashes; ++i) odd[i] = static_cast<std::uint32_t>(mix(0, i)) | 1U;
    return odd;
  }();
  std::array<std::uint32_t, kHashes> least;
  least.fill(UINT32_MAX);
  simd::vectorised([&](auto /*isa*/) {
    for (const auto& entry : corpus.counts().row(text)) {
      if (corpus.is_spelling(entry.column)) continue;
      const TermKey key = corpus.terms(entry.column).front();
      for (std::size_t i = 0; i < kHashes; ++i) least[i] = std::min(least[i], key * kFactors[i]);
    }
  });
  Bands bands{};
  for (std::size_t i = 0; i < kHashes; ++i)
    bands[i % kBands] = static_cast<std::uint32_t>(mix(bands[i % kBands] + i, least[i]));
  return bands;
}

/// Compares one text at a time with earlier ones.
class Overlap {
 public:
  explicit Overlap(const Corpus& corpus) : corpus_(corpus), holder_(corpus.units(), UINT32_MAX) {}

  bool are_near(std::uint32_t text, std::uint32_t earlier) {
    std::size_t both = 0;
    std::size_t either = 0;
    for (const auto& entry : corpus_.counts().row(text)) {
      holder_[entry.column] = text;
      either += corpus_.is_spelling(entry.column) ? 0 : 1;
    }
    for (const auto& entry : corpus_.counts().row(earlier)) {
      if (!corpus_.is_spelling(entry.column)) ++(holder_[entry.column] == text ? both : either);
    }
    return 10 * both >= 7 * either;
  }

 private:
  const Corpus& corpus_;
  std::vector<std::uint32_t> holder_;
};

}  // namespace

std::vector<std::uint32_t> first_near_copies(const Corpus& corpus, const Context& context) {
  std::vector<Bands> bands(corpus.counts().rows());
  parallel_blocks(context, bands.size(), 300, [&](RowRange block) {
    for (std::size_t text = block.begin; text < block.end; ++text)
      bands[text] = bands_of(corpus, text);
  });
  std::vector<std::uint32_t> firsts(bands.size());
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> first_in_band(kBands * bands.size());
  Overlap overlap(corpus);
  for (std::uint32_t text = 0; text < bands.size(); ++text) {
    if (text % kBlockRows == 0) context.checkpoint();
    firsts[text] = text;
    for (const std::uint32_t band : bands[text]) {
      const auto found = first_in_band.find(band);
      if (found == first_in_band.end() || !overlap.are_near(text, found->second)) continue;
      firsts[text] = found->second;
      break;
    }
    // Only a first text is a candidate, so that no chain of small changes joins unlike texts.
    if (firsts[text] != text) continue;
    for (const std::uint32_t band : bands[text]) first_in_band.try_emplace(band, text);
  }
  return firsts;
}

}  // namespace sturdyboost

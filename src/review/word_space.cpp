#include "review/word_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/math.hpp"
#include "words/lexicon.hpp"

namespace sturdyboost {
namespace {

/// A lexicon squares each term's rarity, so that a model cannot learn the mistakes that hang on
/// common words. A review is there to learn just those, so this undoes the square.
Lexicon with_plain_rarities(const Lexicon& lexicon) {
  const double texts = 1.0 + lexicon.texts();
  std::vector<std::uint32_t> holders = lexicon.holders();
  for (std::uint32_t& count : holders) {
    const double rarity = 1 + math::log(texts / (1.0 + count));
    count = static_cast<std::uint32_t>(std::max(texts * math::exp(1 - std::sqrt(rarity)) - 1, 0.0));
  }
  return {lexicon.keys(), std::move(holders), lexicon.texts()};
}

Design design_of_texts(const Column& texts, const Context& context) {
  constexpr std::size_t kMostTerms = 100'000;
  Corpus corpus;
  for (std::size_t row = 0; row < texts.rows(); ++row) {
    if (row % kBlockRows == 0) context.checkpoint();
    corpus.add(texts.string_at(row));
  }
  return with_plain_rarities(Lexicon::of(corpus, kMostTerms)).read(corpus).design;
}

}  // namespace

template <class Visit>
void WordSpace::for_each_term(std::size_t row, const Visit& visit) const {
  for (const auto [word, count] : design_.rows.row(row)) {
    for (const auto [term, rarity] : design_.parts.value().row(word)) visit(term, count * rarity);
  }
}

WordSpace::WordSpace(const WeightedColumn& texts, const Context& context)
    : design_(design_of_texts(texts.column, context)),
      scales_(texts.column.rows()),
      weight_(static_cast<float>(texts.weight)) {
  // Words share runs of letters, which the design's own scaling leaves out.
  const Stripes stripes(context, scales_.size(), 1000);
  context.parallel_for(stripes.count(), [&](std::size_t i) {
    std::vector<float> sums(design_.terms());
    for (std::size_t row = stripes[i].begin; row < stripes[i].end; ++row) {
      float squares = 0;
      for_each_term(row, [&](std::size_t term, float value) { sums[term] += value; });
      for_each_term(row, [&](std::size_t term, float /*value*/) {
        squares += sums[term] * sums[term];
        sums[term] = 0;
      });
      scales_[row] = squares > 0 ? 1 / std::sqrt(squares) : 0;
    }
  });
}

void WordSpace::add_squared_distances(std::size_t row, std::span<double> out) const {
  const Landmarks alone(*this, {&row, 1}, Context({.threads = 1}));
  for (std::size_t other = 0; other < out.size(); ++other) {
    std::array<float, Lanes::kPerVector> cosine{};
    alone.add_kernel(other, 1, cosine);
    out[other] += 2 * (weight_ - cosine[0]);
  }
}

WordSpace::Landmarks::Landmarks(const WordSpace& space, std::span<const std::size_t> rows,
                                const Context& context)
    : space_(&space) {
  if (rows.empty() || space.design_.terms() == 0) return;
  Lanes terms(space.design_.terms(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    space.for_each_term(rows[i], [&](std::size_t term, float value) {
      terms[term][i] += value * space.scales_[rows[i]];
    });
  }
  products_ = space.design_.parts.value().times(terms, context);
}

void WordSpace::Landmarks::add_kernel(std::size_t row, float weight, std::span<float> out) const {
  const float scale = weight * space_->weight_ * space_->scales_[row];
  simd::vectorised([&](auto /*target*/) {
    for (std::size_t lane = 0; lane < products_.stride(); lane += Lanes::kPerVector) {
      simd::Floats sums{};
      for (const auto [word, count] : space_->design_.rows.row(row))
        sums += count * simd::load<simd::Floats>(products_[word] + lane);
      simd::store(&out[lane], simd::load<simd::Floats>(&out[lane]) + scale * sums);
    }
  });
}

}  // namespace sturdyboost

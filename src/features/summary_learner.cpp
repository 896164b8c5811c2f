#include "features/summary_learner.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <utility>

#include "support/random.hpp"
#include "support/row_sample.hpp"
#include "support/text.hpp"
#include "words/near_texts.hpp"

namespace sturdyboost {
namespace {

/// Trees can search a vector this short entry by entry.
constexpr std::size_t kShortVector = 32;

bool needs_summary(const Feature& feature) {
  return !feature.ignored && (feature.kind == ColumnKind::kText ||
                              feature.kind == ColumnKind::kVector || !feature.pooled.empty());
}

/// The texts that repeat an earlier one, unless it is repeated so often as to be a stock phrase.
std::vector<bool> mere_copies(std::span<const std::uint32_t> firsts) {
  std::vector<std::size_t> rows(firsts.size());
  for (const std::uint32_t first : firsts) ++rows[first];
  std::vector<bool> is_copy(firsts.size());
  for (std::size_t text = 0; text < firsts.size(); ++text)
    is_copy[text] = firsts[text] != text && rows[firsts[text]] <= kMostCopiesOfText;
  return is_copy;
}

template <class Scorer>
Summary summary_by(std::size_t source, Scorer scorer) {
  return {source, std::make_shared<const Summariser>(std::move(scorer))};
}

}  // namespace

bool SummaryLearner::is_needed(const Schema& inputs) {
  return std::ranges::any_of(inputs.features, needs_summary);
}

SummaryLearner::SummaryLearner(const Schema& inputs, const Table& table, std::size_t classes,
                               std::string encoder, std::uint64_t seed, const Context& context)
    : inputs_(&inputs),
      table_(&table),
      seed_(seed),
      total_rows_(RowPlaces(context, table.rows()).total()),
      encoder_{std::move(encoder)} {
  const auto texts = std::ranges::count(inputs.features, ColumnKind::kText, &Feature::kind);
  for (std::size_t i = 0; i < inputs.features.size(); ++i) {
    const Feature& feature = inputs.features[i];
    if (!needs_summary(feature)) continue;
    Source& source = sources_.emplace_back(i);
    if (feature.kind != ColumnKind::kCategory && context.team() != nullptr) {
      throw InputError(fmt::format(
          "column {} holds text or vectors, which several workers cannot learn from together; "
          "train in one process, or turn it into numbers first",
          in_quotes(feature.name)));
    }
    if (feature.kind == ColumnKind::kText)
      read_texts(source, classes, context.portion(1 / static_cast<double>(texts)));
    if (feature.width > kShortVector) source.vectors = table.columns()[i];
  }
}

void SummaryLearner::read_texts(Source& source, std::size_t classes, const Context& context) {
  constexpr std::size_t kMostTerms = 1'000'000;
  constexpr std::size_t kMostWeights = 48'000'000;
  const Column& texts = table_->columns()[source.feature];
  if (!encoder_.name.empty())
    source.vectors = encoded(texts, encoder_, context.portion(1, "encoding the texts"));
  Corpus corpus;
  for (std::size_t row = 0; row < texts.rows(); ++row) {
    if (row % kBlockRows == 0) context.checkpoint();
    corpus.add(texts.string_at(row));
  }
  const std::vector<std::uint32_t> firsts = first_near_copies(corpus, context);
  text_keys_.resize(firsts.size());
  std::ranges::transform(text_keys_, firsts, text_keys_.begin(), mix);
  const std::size_t lanes = fold_count() * outputs_for(classes);
  source.lexicon =
      Lexicon::of(corpus, std::min(kMostTerms, kMostWeights / lanes), mere_copies(firsts));
  source.words = source.lexicon->read(corpus).design;
}

std::size_t SummaryLearner::fold_count() const { return total_rows_ < 100'000 ? 5 : 4; }

Summaries SummaryLearner::outlines() const {
  Summaries summaries;
  for (const Source& source : sources_) {
    const std::size_t count = std::min(inputs_->features[source.feature].width, kShortVector);
    if (count > 0) summaries.parts.push_back(summary_by(source.feature, VectorEntries{count}));
  }
  return summaries;
}

SummaryLearner::Learnt SummaryLearner::learn(const Problem& problem, const Context& context) const {
  Problem own = problem;
  own.seed = mix(seed_, sources_.size());
  const FoldedRows rows = folded_rows(own, Folds::at_least_two(own, fold_count(), context));
  Summaries summaries{{}, encoder_};
  std::vector<Scores> scores;
  for (const Source& source : sources_) {
    const auto add = [&](auto fit) {
      summaries.parts.push_back(summary_by(source.feature, std::move(fit.first)));
      scores.push_back(std::move(fit.second));
    };
    const Context part = context.portion((source.vectors ? 0.33 : 1) / sources_.size());
    const Feature& feature = inputs_->features[source.feature];
    const Column& column = table_->columns()[source.feature];
    if (!feature.pooled.empty()) {
      // Counting is cheap, and more folds leave each row's score more rows to rest on.
      constexpr std::size_t kFoldsToCount = 10;
      const FoldedRows finer = folded_rows(own, Folds(own, kFoldsToCount, context));
      add(LevelScorer::fit(feature.pooled, column, finer, part));
    }
    if (source.lexicon) {
      const Ridge ridge = fit_ridge(source.words, rows, part);
      add(std::pair(WordScorer::of(*source.lexicon, ridge),
                    ridge.held_out(source.words, rows, part)));
    }
    if (source.vectors) {
      add(VectorScorer::fit(*source.vectors, rows, part));
      Prototypes prototypes = Prototypes::of(*source.vectors, seed_, part);
      if (prototypes.count() > 1)
        add(NeighbourScorer::fit(std::move(prototypes), *source.vectors, rows, part));
    } else if (const VectorEntries entries{feature.width}; entries.count > 0) {
      add(std::pair(entries, entries.score(column, part)));
    }
  }
  return {std::move(summaries), with_scores(*inputs_, *table_, std::move(scores))};
}

}  // namespace sturdyboost

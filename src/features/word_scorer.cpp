#include "features/word_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdyboost {

WordScorer::WordScorer(Lexicon lexicon, std::vector<std::int16_t> steps, double step,
                       std::vector<double> offsets)
    : lexicon_(std::move(lexicon)),
      steps_(std::move(steps)),
      step_(step),
      offsets_(std::move(offsets)),
      weights_(lexicon_.keys().size(), offsets_.size()) {
  for (std::size_t term = 0; term < weights_.rows(); ++term)
    std::copy_n(&steps_[term * offsets_.size()], offsets_.size(), weights_[term]);
}

WordScorer WordScorer::of(Lexicon lexicon, const Ridge& ridge) {
  constexpr double kMostSteps = 9'999;
  const Matrix weights = ridge.mean_weights();
  double largest = 1e-6;
  for (const double weight : weights.values()) largest = std::max(largest, std::abs(weight));
  const double step = largest / kMostSteps;
  std::vector<std::int16_t> steps(weights.values().size());
  std::ranges::transform(weights.values(), steps.begin(), [step](double weight) {
    return static_cast<std::int16_t>(weight / step + std::copysign(0.5, weight));
  });
  return {std::move(lexicon), std::move(steps), step, ridge.mean_offsets()};
}

Scores WordScorer::score(const Column& texts, const Context& context) const {
  // Texts that are read together share the work on their words.
  constexpr std::size_t kMostTextsTogether = 16'384;
  const std::size_t together =
      std::clamp(divide_up(texts.rows(), context.threads()), kBlockRows, kMostTextsTogether);
  const Context alone = context.single_threaded();
  Scores scores(texts.rows(), offsets_);
  context.parallel_for(divide_up(texts.rows(), together), [&](std::size_t task) {
    const RowRange rows{task * together, std::min((task + 1) * together, texts.rows())};
    Corpus corpus;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      if (row % kBlockRows == 0) context.checkpoint();
      corpus.add(texts.string_at(row));
    }
    const Lanes sums = lexicon_.read(corpus).design.times(weights_, alone);
    for (std::size_t k = 0; k < scores.outputs(); ++k) {
      for (std::size_t i = 0; i < rows.size(); ++i) scores[k][rows.begin + i] += step_ * sums[i][k];
    }
  });
  return scores;
}

std::vector<WordEffect> WordScorer::explain(std::string_view text) const {
  Corpus corpus;
  corpus.add(text);
  const auto [design, columns] = lexicon_.read(corpus);
  const Lanes by_column = design.parts.value().times(weights_, Context({.threads = 1}));
  std::vector<double> per_use(design.rows.columns());
  for (const auto [column, value] : design.rows.row(0)) per_use[column] = step_ * value;
  for (const auto [unit, count] : corpus.counts().row(0)) {
    if (columns[unit] != Lexicon::kUnknown) per_use[columns[unit]] /= count;
  }

  const std::size_t outputs = offsets_.size();
  const std::size_t classes = std::max<std::size_t>(outputs, 2);
  std::vector<WordEffect> words;
  for (const Token& token : corpus.last_tokens())
    words.push_back({token.begin, token.end, std::vector<double>(classes)});
  for (const auto [unit, first, last] : corpus.last_uses()) {
    if (columns[unit] == Lexicon::kUnknown) continue;
    for (std::size_t k = 0; k < outputs; ++k) {
      const double half = per_use[columns[unit]] * by_column[columns[unit]][k] / 2;
      for (const std::size_t token : {first, last}) {
        // The one score of two classes is how far the second leads, so each moves by half of it.
        if (outputs == 1) words[token].effects[0] -= half / 2;
        words[token].effects[classes - outputs + k] += outputs == 1 ? half / 2 : half;
      }
    }
  }
  return words;
}

}  // namespace sturdyboost

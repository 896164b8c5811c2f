#include "boost/one_against_rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

/// Which class's ending stands for all: the one that the user most needs to hear of.
int concern(Status status) {
  constexpr std::array kRising{Status::kPerfect,      Status::kFinished,  Status::kNoEdge,
                               Status::kEarlyStopped, Status::kMaxRounds, Status::kStalled};
  return static_cast<int>(std::ranges::find(kRising, status) - kRising.begin());
}

void merge_summary(const TrainingSummary& part, const std::string& name, TrainingSummary& whole) {
  if (concern(part.status) > concern(whole.status)) whole.status = part.status;
  for (const std::string& note : part.notes)
    whole.notes.push_back(fmt::format("Class {}: {}", in_quotes(name), note));
  for (const auto& [figure, value] : part.figures) {
    double& least = whole.figures.try_emplace(figure, value).first->second;
    least = std::min(least, value);
  }
}

BoosterFit fit_each_class(const Trainer& binary, const Problem& problem, const Context& context) {
  const std::size_t classes = problem.classes.size();
  BoosterFit whole{{}, Scores(problem.rows(), classes)};
  std::vector<Ensemble> ensembles(classes);
  std::vector<TrainingSummary> summaries(classes);
  context.run_parts(classes, problem.is_small(), [&](std::size_t k, const Context& part) {
    const std::array<std::string, 2> names{"rest", problem.classes[k]};
    std::vector<std::int32_t> labels(problem.rows());
    std::ranges::transform(problem.labels, labels.begin(),
                           [k](std::int32_t label) { return std::cmp_equal(label, k); });
    Problem own = problem;
    own.classes = names;
    own.labels = labels;
    BoosterFit fit = binary(own, part);
    std::copy_n(fit.scores[0], problem.rows(), whole.scores[k]);
    ensembles[k] = std::move(fit.ensemble);
    summaries[k] = std::move(fit.summary);
  });

  whole.summary.status = Status::kPerfect;
  double most_votes = 0;
  for (std::size_t k = 0; k < classes; ++k) {
    Ensemble& ensemble = ensembles[k];
    for (Tree& tree : ensemble.trees) tree.output = k;
    const double base = ensemble.base.front();
    ensemble.base.assign(classes, 0.0);
    ensemble.base[k] = base;
    most_votes = std::max(most_votes, ensemble.total_vote);
    merge_summary(summaries[k], problem.classes[k], whole.summary);
  }
  whole.ensemble = interleave(std::move(ensembles));
  whole.ensemble.total_vote = 2 * most_votes;
  return whole;
}

}  // namespace

Trainer one_against_rest(Trainer binary) {
  return [binary = std::move(binary)](const Problem& problem, const Context& context) {
    return problem.classes.size() == 2 ? binary(problem, context)
                                       : fit_each_class(binary, problem, context);
  };
}

}  // namespace sturdyboost

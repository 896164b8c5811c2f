#include "boost/merging_booster.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/scoring.hpp"

namespace sturdyboost {
namespace {

double impurity_of(const ClassWeights& totals) {
  return 2 * std::sqrt(totals.negative * totals.positive);
}

/// A set of rows: a leaf, until it is split or merged into another.
struct Part {
  ClassWeights totals;
  /// Whether no tree could split it.
  bool retired = false;
  std::optional<std::size_t> merged_into = std::nullopt;
  std::optional<std::uint32_t> tree = std::nullopt;

  [[nodiscard]] double answer() const { return 2 * totals.positive_share() - 1; }
};

class Program {
 public:
  Program(const Problem& problem, const BranchingOptions& options, Context context)
      : problem_(problem),
        options_(options),
        context_(std::move(context)),
        parts_{{weigh_classes(problem, context_)}},
        part_of_(problem.rows()) {}

  [[nodiscard]] std::size_t splits() const { return trees_.size(); }
  [[nodiscard]] const Part& root() const { return parts_.front(); }

  /// False if no leaf is left to split.
  bool grow() {
    const auto need = [this](std::size_t leaf) {
      const Part& part = parts_[leaf];
      return part.retired || part.totals.is_pure(options_) ? 0 : impurity_of(part.totals);
    };
    const std::size_t leaf = std::ranges::max(leaves_, {}, need);
    if (need(leaf) == 0) return false;
    if (const std::optional<double> gain = split(leaf)) merge(*gain / 2);
    return true;
  }

  Ensemble finish() && {
    Ensemble ensemble{{root().answer()}};
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      if (const auto tree = parts_[part].tree) trees_[*tree].gate = fork_of(part, *tree);
    }
    for (Tree& tree : trees_) {
      ensemble.trees.push_back(std::move(tree));
      ensemble.end_round();
    }
    return ensemble;
  }

 private:
  /// The parts that the branches of the given tree made.
  static std::size_t child_of(std::size_t tree, std::size_t branch) {
    return 1 + 2 * tree + branch;
  }

  /// What a part has become, after any merges.
  [[nodiscard]] std::size_t heir_of(std::size_t part) const {
    while (const auto other = parts_[part].merged_into) part = *other;
    return part;
  }

  std::optional<double> split(std::size_t leaf) {
    std::vector<double> weights(part_of_.size());
    for (std::size_t row = 0; row < weights.size(); ++row) {
      part_of_[row] = heir_of(part_of_[row]);
      if (part_of_[row] == leaf) weights[row] = problem_.weights[row];
    }
    const ClassWeights totals = parts_[leaf].totals;
    NodeSplit split = split_node(problem_, weights, totals, splits(), options_.tree, context_);
    const auto [low, high] = split.sides;
    if (!split.has_edge || low.total() == 0 || high.total() == 0) {
      parts_[leaf].retired = true;
      return std::nullopt;
    }
    for (std::size_t row = 0; row < weights.size(); ++row) {
      if (part_of_[row] == leaf) part_of_[row] = child_of(splits(), split.branches[row]);
    }
    std::erase(leaves_, leaf);
    leaves_.insert(leaves_.end(), {child_of(splits(), 0), child_of(splits(), 1)});
    parts_.insert(parts_.end(), {Part{low}, Part{high}});
    parts_[leaf].tree = splits();
    trees_.push_back(std::move(split.tree));
    return impurity_of(totals) - impurity_of(low) - impurity_of(high);
  }

  /// Merges the cheapest neighbours, for as long as the impurity rises by no more than `budget`.
  void merge(double budget) {
    std::ranges::stable_sort(leaves_, {},
                             [this](std::size_t leaf) { return parts_[leaf].answer(); });
    while (leaves_.size() > 2) {
      std::vector<double> costs;
      for (std::size_t i = 0; i + 1 < leaves_.size(); ++i) {
        const ClassWeights& first = parts_[leaves_[i]].totals;
        const ClassWeights& second = parts_[leaves_[i + 1]].totals;
        costs.push_back(impurity_of(first + second) - impurity_of(first) - impurity_of(second));
      }
      const auto cheapest = std::ranges::min_element(costs);
      budget -= *cheapest;
      if (budget < 0) return;
      const auto kept = leaves_.begin() + (cheapest - costs.begin());
      parts_[kept[0]] = {parts_[kept[0]].totals + parts_[kept[1]].totals};
      parts_[kept[1]].merged_into = kept[0];
      leaves_.erase(kept + 1);
    }
  }

  [[nodiscard]] Fork fork_of(std::size_t part, std::size_t tree) const {
    Fork fork;
    for (std::size_t branch = 0; branch < 2; ++branch) {
      const Part& child = parts_[heir_of(child_of(tree, branch))];
      fork.branches[branch].change = child.answer() - parts_[part].answer();
      if (child.tree) fork.branches[branch].exits.push_back({*child.tree, 1});
    }
    return fork;
  }

  const Problem& problem_;
  BranchingOptions options_;
  Context context_;
  std::vector<Part> parts_;
  std::vector<std::size_t> leaves_{0};
  std::vector<std::size_t> part_of_;
  std::vector<Tree> trees_;
};

}  // namespace

BoosterFit split_and_merge(const Problem& problem, const BranchingOptions& options,
                           std::size_t most_splits, const Context& context) {
  Program program(problem, options, context);
  Meter meter(context, most_splits);
  while (program.splits() < most_splits && program.grow()) meter.step();

  TrainingSummary summary;
  summary.status = program.splits() < most_splits ? Status::kFinished : Status::kMaxRounds;
  if (program.root().retired) summary.status = Status::kNoEdge;
  if (program.root().totals.is_pure(options)) summary.notes.push_back(pure_root_note());
  Ensemble ensemble = std::move(program).finish();
  Scores scores(problem.rows(), ensemble.base);
  add_gated_trees(ensemble.trees, ScoredRows::of(*problem.data), scores, context);
  return {
      .ensemble = std::move(ensemble), .scores = std::move(scores), .summary = std::move(summary)};
}

}  // namespace sturdyboost

#include "model/scoring.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/math.hpp"

namespace sturdyboost {
namespace {

using Block = std::array<double, kBlockRows>;

Block values_of(const Tree& tree, const BinColumns& bins, RowRange block) {
  Block values{};
  // With a stride of 0, the tree writes here whichever its output is.
  add_trees({&tree, 1}, bins, block, values.data(), 0);
  return values;
}

void add_damped(std::span<const Tree> trees, const BinColumns& bins, RowRange block,
                Scores& scores) {
  for (const Tree& tree : trees) {
    const Block values = values_of(tree, bins, block);
    simd::for_each(block.size(),
                   [rate = std::get<Damping>(tree.gate).rate, value = values.data(),
                    score = scores[tree.output] + block.begin](std::size_t i) STURDYBOOST_INLINE {
                     score[i] += value[i] * math::exp(-rate * std::abs(score[i]));
                   });
  }
}

void add_linear(std::span<const Tree> trees, const ScoredRows& rows, Scores& scores,
                const Context& context) {
  for (const Tree& tree : trees) {
    context.checkpoint();
    const std::vector<double> numbers = rows.numbers(std::get<TimesFeature>(tree.gate).feature);
    parallel_rows(context, numbers.size(),
                  [slope = tree.values.front(), number = numbers.data(),
                   score = scores[tree.output]](std::size_t row)
                      STURDYBOOST_INLINE { score[row] += slope * number[row]; });
  }
}

/// One block's way through one output's branching program.
class Flow {
 public:
  Flow(std::size_t nodes, RowRange block) : block_(block), waiting_(nodes) {
    waiting_[0].assign(block.size(), 1.0);
  }

  /// Passes the mass at the next node on. `scores` may be null.
  void pass(const Tree& tree, const BinColumns& bins, double* scores) {
    const std::vector<double> mass = std::move(waiting_[next_++]);
    if (mass.empty()) return;
    const Block votes = values_of(tree, bins, block_);
    for (const bool positive : {false, true}) {
      const Fork::Branch& branch = std::get<Fork>(tree.gate).branches[positive ? 1 : 0];
      const auto pour = [&](double factor, double* into) {
        simd::for_each(mass.size(), [=, vote = votes.data(),
                                     from = mass.data()](std::size_t i) STURDYBOOST_INLINE {
          into[i] += from[i] * ((vote[i] > 0) == positive ? factor : 0.0);
        });
      };
      if (scores != nullptr) pour(branch.change, scores);
      for (const auto [node, share] : branch.exits) {
        if (node >= waiting_.size()) continue;  // It lies past the rounds that were kept.
        waiting_[node].resize(mass.size());
        pour(share, waiting_[node].data());
      }
    }
  }

 private:
  RowRange block_;
  std::vector<std::vector<double>> waiting_;
  std::size_t next_ = 0;
};

void add_program(std::span<const Tree> trees, std::size_t skipped, const BinColumns& bins,
                 RowRange block, Scores& scores) {
  for (std::size_t output = 0; output < scores.outputs(); ++output) {
    Flow flow(trees.size(), block);
    for (std::size_t i = 0; i < trees.size(); ++i) {
      if (trees[i].output == output)
        flow.pass(trees[i], bins, i < skipped ? nullptr : scores[output] + block.begin);
    }
  }
}

}  // namespace

std::vector<double> ScoredRows::numbers(std::size_t feature) const {
  constexpr double kLargestFactor = 1e100;
  std::vector<double> values;
  for (const Table* table : tables) {
    const Column& column = *schema.columns_in(*table)[feature];
    values.resize(values.size() + table->rows());
    // Binning has made sure that a column of text in a number's place is all blank.
    if (!is_coded(column.kind())) column.read(0, std::span(values).last(table->rows()));
  }
  for (double& value : values)
    value = std::isnan(value) ? 0 : std::clamp(value, -kLargestFactor, kLargestFactor);
  return values;
}

Scores starting_scores(const Ensemble& ensemble, const ScoredRows& rows, const Context& context) {
  Scores scores(rows.bins.rows(), ensemble.base);
  if (ensemble.slopes.empty()) return scores;
  std::size_t first_row = 0;
  for (const Table* table : rows.tables) {
    ensemble.slopes.add(rows.schema.columns_in(*table), scores, first_row, context);
    first_row += table->rows();
  }
  return scores;
}

void add_gated_trees(std::span<const Tree> trees, const ScoredRows& rows, Scores& scores,
                     const Context& context, std::size_t skipped) {
  const std::span<const Tree> added = trees.subspan(skipped);
  if (added.empty()) return;
  const Gate& gate = added.front().gate;
  if (std::holds_alternative<std::monostate>(gate))
    return add_trees(added, rows.bins, scores, context);
  if (std::holds_alternative<TimesFeature>(gate)) return add_linear(added, rows, scores, context);
  parallel_blocks(context, scores.rows(), 4 * routing_cost(added), [&](RowRange block) {
    context.checkpoint();
    if (std::holds_alternative<Damping>(gate)) return add_damped(added, rows.bins, block, scores);
    add_program(trees, skipped, rows.bins, block, scores);
  });
}

}  // namespace sturdyboost

#include "noise/noise_facts.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/row_loops.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

constexpr std::int64_t kFewestRowsToJudge = 5;

Matrix checked_matrix(Matrix matrix, std::span<const std::string> classes) {
  const std::string size = std::to_string(classes.size());
  if (matrix.rows() != classes.size() || matrix.columns() != classes.size()) {
    throw InputError("the noise matrix must be " + size + " by " + size +
                     ", with classes in the order " + listed(classes));
  }
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const auto chances = matrix.row(k);
    const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
    if (!(std::abs(total - 1) < 0.011) || std::ranges::min(chances) < 0 || chances[k] == 0) {
      throw InputError(
          "the noise matrix's row for class " + in_quotes(classes[k]) +
          " must hold the chance of each label: none negative, its own above 0, and summing to 1");
    }
    for (double& chance : chances) chance /= total;
  }
  return matrix;
}

}  // namespace

NoiseFacts::NoiseFacts(const Problem& problem, bool judges_small_classes, const Context& context)
    : trusted(problem.classes.size()) {
  const NoiseKnowledge known = problem.knowledge != nullptr ? *problem.knowledge : NoiseKnowledge();
  const std::size_t classes = problem.classes.size();
  if (!known.matrix.empty()) {
    if (known.rate || !known.trusted_classes.empty()) {
      throw InputError(
          "a noise matrix already fixes the noise rate and the trusted classes; give one or the "
          "others");
    }
    matrix = checked_matrix(known.matrix, problem.classes);
    return;
  }
  rate = known.rate;
  if (const double limit = 1 - 1 / static_cast<double>(classes);
      rate && (std::isnan(*rate) || *rate < 0 || *rate >= limit)) {
    throw OptionError("noise_rate", "must be at least 0 and below " + brief(limit) + ", got " +
                                        number_text(*rate));
  }
  for (const std::string& name : known.trusted_classes) {
    const auto found = std::ranges::find(problem.classes, name);
    if (found == problem.classes.end()) {
      throw InputError("the trusted class " + in_quotes(name) +
                       " is not one of the classes: " + listed(problem.classes));
    }
    trusted[found - problem.classes.begin()] = 1;
  }
  if (judges_small_classes) return;

  const auto counts =
      sum_stripes(context, problem.rows(), 1, classes, [&](RowRange stripe, std::int64_t* out) {
        for (std::size_t row = stripe.begin; row < stripe.end; ++row)
          out[problem.labels[row]] += problem.weights[row] > 0 ? 1 : 0;
      });
  std::vector<std::string> unjudged;
  for (std::size_t k = 0; k < classes; ++k) {
    if (counts[k] >= kFewestRowsToJudge || trusted[k] != 0) continue;
    trusted[k] = 1;
    unjudged.push_back(in_quotes(problem.classes[k]));
  }
  if (unjudged.empty()) return;
  notes.push_back("The audit could not judge the labels " + listed(unjudged) +
                  ": a class needs at least " + std::to_string(kFewestRowsToJudge) +
                  " rows. They are taken to be right.");
}

}  // namespace sturdyboost

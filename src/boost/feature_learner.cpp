#include "boost/feature_learner.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <cmath>
#include <utility>

#include "model/scoring.hpp"
#include "support/text.hpp"

namespace sturdyboost {

FeatureLearner::FeatureLearner(const Problem& problem, const Context& context) : context_(context) {
  constexpr double kLargestSize = 1e30;
  const std::vector<Feature>& features = problem.data->schema().features;
  for (std::uint32_t feature = 0; feature < features.size(); ++feature) {
    if (features[feature].ignored) continue;
    const auto refuse = [&](const char* fault) {
      throw OptionError("base", fmt::format("cannot be features, since column {}{}",
                                            in_quotes(features[feature].name), fault));
    };
    if (problem.data->is_categorical(feature)) refuse(" holds categories");
    std::vector<double> values = ScoredRows::of(*problem.data).numbers(feature);
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] *= problem.weights[row] > 0 ? 2 * problem.labels[row] - 1 : 0;
    }
    const double size = max_rows(context, values.size(),
                                 [value = values.data()](std::size_t row)
                                     STURDYBOOST_INLINE { return std::abs(value[row]); });
    if (size > kLargestSize) refuse(" has an infinite or enormous value");
    if (size == 0) continue;
    for (double& value : values) value /= size;
    const double shortfall = max_rows(
        context, values.size(),
        [value = values.data(), weights = problem.weights](std::size_t row)
            STURDYBOOST_INLINE { return (1 - std::abs(value[row])) * math::min(weights[row], 1); });
    candidates_.push_back({feature, size, shortfall > 1e-6, std::move(values)});
  }
}

BaseClassifier FeatureLearner::fit(std::span<const double> weights) const {
  BaseClassifier best;
  double steepest = 0;
  for (const Candidate& candidate : candidates_) {
    // Halved, so that a size rounded to single precision cannot take a term past 1.
    const auto [half_edge] = sum_rows<1>(
        context_, weights.size(),
        [weights, agreement = candidate.agreement.data()](std::size_t row)
            STURDYBOOST_INLINE { return std::array{weights[row] * agreement[row] / 2}; });
    const double edge = 2 * std::abs(half_edge);
    if (edge * candidate.greatest_size <= steepest) continue;
    steepest = edge * candidate.greatest_size;
    best = {.tree = {.splits = {},
                     .values = {std::copysign(1 / candidate.greatest_size, half_edge)},
                     .cover = {1},
                     .gate = TimesFeature{candidate.feature}},
            .error = std::max(0.0, (1 - edge) / 2),
            .edge = edge,
            .is_real_valued = candidate.is_real_valued};
  }
  return best;
}

}  // namespace sturdyboost

#include "noise/blend_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/ensemble.hpp"
#include "model/link.hpp"
#include "select/label_likelihood.hpp"
#include "support/math.hpp"

namespace sturdyboost {
namespace {

/// In eight interleaved parts, which vectorise and yet fix the order of the additions.
double dot(const double* a, const double* b, std::size_t count) {
  return simd::vectorised([=](auto /*isa*/) {
    std::array<double, 8> parts{};
    std::size_t i = 0;
    for (; i + parts.size() <= count; i += parts.size()) {
      for (std::size_t lane = 0; lane < parts.size(); ++lane)
        parts[lane] += a[i + lane] * b[i + lane];
    }
    for (; i < count; ++i) parts[0] += a[i] * b[i];
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  });
}

/// Calls `visit(block, priors, posteriors, label_chances)` for each block of rows, in order.
template <class Visit>
void for_each_posterior(const Evidence& evidence, const Blend& blend, const Matrix& noise,
                        const Visit& visit) {
  const Scores scores = blend.of(evidence.members);
  const LabelLikelihood channel(noise, evidence.labels, evidence.verified);
  Buffer<double> priors(evidence.classes * kBlockRows);
  Buffer<double> posteriors(evidence.classes * kBlockRows);
  std::array<double, kBlockRows> label_chances;
  for_each_block({0, scores.rows()}, [&](RowRange block) {
    softmax_block(scores, block, 1, priors.data());
    channel.update(block, priors.data(), posteriors.data(), label_chances.data());
    visit(block, priors.data(), posteriors.data(), label_chances.data());
  });
}

Bfgs starting_minimiser(const Evidence& evidence) {
  const auto rows = evidence.worth * static_cast<double>(evidence.rows());
  const auto members = static_cast<double>(evidence.members.size());
  std::vector<double> curvatures(evidence.members.size(), 1 + rows / 10 / members);
  curvatures.insert(curvatures.end(), outputs_for(evidence.classes),
                    1 + rows / 5 / static_cast<double>(evidence.classes));
  return {std::vector(curvatures.size(), 0.0), curvatures};
}

}  // namespace

BlendFit::BlendFit(const Evidence& evidence)
    : evidence_(&evidence), prior_(evidence), minimiser_(starting_minimiser(evidence)) {}

double BlendFit::refit(const Matrix& noise) {
  constexpr double kTolerance = 0.005;
  return -minimiser_.minimise(
      [&](std::span<const double> point, std::span<double> gradient) {
        return cost(noise, point, gradient);
      },
      kTolerance);
}

Blend BlendFit::settle(const Matrix& noise) {
  prior_.relax();
  refit(noise);
  return prior_.blend_at(minimiser_.point());
}

double BlendFit::cost(const Matrix& noise, std::span<const double> point,
                      std::span<double> gradient) const {
  const Evidence& evidence = *evidence_;
  const std::size_t members = evidence.members.size();
  const Blend blend = prior_.blend_at(point);
  const std::size_t outputs = blend.offsets.size();
  std::ranges::fill(gradient, 0.0);
  double cost = 0;
  for_each_posterior(
      evidence, blend, noise,
      [&](RowRange block, const double* priors, double* posteriors, double* label_chances) {
        const std::size_t rows = block.size();
        const double* const weights = &evidence.weights[block.begin];
        simd::for_each(rows, [=](std::size_t i) STURDYBOOST_INLINE {
          label_chances[i] = math::log(label_chances[i]);
        });
        cost -= dot(weights, label_chances, rows);
        for (std::size_t k = 0; k < outputs; ++k) {
          const std::size_t first = (outputs == 1 ? 1 : k) * kBlockRows;
          double* const slopes = posteriors + first;
          simd::for_each(rows, [=](std::size_t i) STURDYBOOST_INLINE {
            slopes[i] = priors[first + i] - slopes[i];
          });
          const double slope = dot(weights, slopes, rows);
          gradient[members + k] += slope;
          simd::for_each(rows, [=](std::size_t i) STURDYBOOST_INLINE { slopes[i] *= weights[i]; });
          for (std::size_t m = 0; m < members; ++m) {
            gradient[m] +=
                blend.weights[m] * (dot(slopes, evidence.members[m][k] + block.begin, rows) -
                                    slope * prior_.means()(m, k));
          }
        }
      });
  for (double& slope : gradient) slope *= evidence.worth;
  return evidence.worth * cost + prior_.cost(point, gradient);
}

Tally BlendFit::tally(const Matrix& noise) const {
  const Evidence& evidence = *evidence_;
  Tally tally{Matrix(evidence.classes, evidence.classes)};
  double variance = 0;
  for_each_posterior(evidence, prior_.blend_at(minimiser_.point()), noise,
                     [&](RowRange block, const double* /*priors*/, const double* posteriors,
                         double* /*label_chances*/) {
                       for (std::size_t row = block.begin; row < block.end; ++row, ++posteriors) {
                         if (!evidence.verified.empty() && evidence.verified[row] != 0) continue;
                         const std::size_t label = evidence.labels[row];
                         const double weight = evidence.weights[row];
                         for (std::size_t k = 0; k < evidence.classes; ++k)
                           tally.counts(k, label) +=
                               evidence.worth * weight * posteriors[k * kBlockRows];
                         const double right = std::min(posteriors[label * kBlockRows], 1.0);
                         tally.rate += weight * (1 - right);
                         variance += weight * weight * right * (1 - right);
                       }
                     });
  tally.rate /= evidence.fair_weight;
  tally.rate_deviation = std::sqrt(variance) / evidence.fair_weight;
  return tally;
}

}  // namespace sturdyboost

#include <fmt/format.h>
#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>
#include <sturdyboost/synthetic.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "support/random.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostValues = 1'000'000'000;

void check_size(const char* name, std::size_t count, std::size_t most) {
  if (count >= 1 && count <= most) return;
  throw OptionError(name,
                    "must be from 1 to " + std::to_string(most) + ", got " + std::to_string(count));
}

/// `draw(row, x)` fills in a row's features and returns its label, -1 or 1.
template <class Draw>
Dataset tabulate(std::size_t rows, std::size_t features, const Draw& draw) {
  check_size("rows", rows, limits::kRows);
  check_size("features", features, limits::kColumns);
  if (rows * features > kMostValues) {
    throw OptionError("rows", fmt::format("times the features must be at most {}", kMostValues));
  }
  std::vector values(features, std::vector<double>(rows));
  Labels labels{.codes = {}, .classes = {"-1", "1"}, .type = LabelType::kInteger};
  std::vector<double> x(features);
  for (std::size_t row = 0; row < rows; ++row) {
    labels.codes.push_back(draw(row, x) > 0 ? 1 : 0);
    for (std::size_t j = 0; j < features; ++j) values[j][row] = x[j];
  }
  std::vector<Column> columns;
  columns.reserve(features);
  for (std::size_t j = 0; j < features; ++j) {
    columns.push_back(Column::numbers(fmt::format("x{}", j + 1), std::move(values[j])));
  }
  return {Table(std::move(columns)), std::move(labels)};
}

/// `count` signs in random order, of which `agreeing` equal `label`.
std::vector<double> votes(std::size_t count, std::size_t agreeing, double label, Random& random) {
  std::vector<double> signs(count, -label);
  std::fill_n(signs.begin(), agreeing, label);
  random.shuffle(signs);
  return signs;
}

}  // namespace

Dataset twonorm(std::size_t rows, std::size_t features, std::uint64_t seed) {
  Random random(seed);
  const double offset = 2 / std::sqrt(static_cast<double>(features));
  return tabulate(rows, features, [&](std::size_t row, std::vector<double>& x) {
    const double label = row % 2 == 0 ? 1 : -1;
    for (double& value : x) value = label * offset + random.normal();
    return label;
  });
}

Dataset long_servedio(std::size_t rows, std::uint64_t seed) {
  // How many of the first 11 features, and of the last 10, agree with the label: in a large-margin
  // row, a puller and two penalizers.
  constexpr std::array<std::array<std::size_t, 2>, 4> kAgreeing{
      {{11, 10}, {11, 0}, {5, 6}, {5, 6}}};
  Random random(seed);
  return tabulate(rows, 21, [&](std::size_t row, std::vector<double>& x) {
    const double label = random.below(2) == 0 ? 1 : -1;
    const auto [first, last] = kAgreeing[row % 4];
    std::ranges::copy(votes(11, first, label, random), x.begin());
    std::ranges::copy(votes(10, last, label, random), x.begin() + 11);
    return label;
  });
}

Dataset four_point(const FourPointSettings& settings) {
  const double gamma = settings.gamma;
  if (std::isnan(gamma) || gamma <= 0 || gamma >= 1) {
    throw OptionError("gamma", "must be between 0 and 1, got " + brief(gamma));
  }
  if (std::isnan(settings.noise) || settings.noise < 0 || settings.noise >= 0.5) {
    throw OptionError("noise", "must be at least 0 and below 0.5, got " + brief(settings.noise));
  }
  if (!std::isfinite(settings.angle)) throw OptionError("angle", "must be finite");
  const std::size_t copies = settings.rows / 4;
  const double flipped = std::round(settings.noise * static_cast<double>(copies));
  if (settings.rows % 4 != 0 || (settings.noise > 0 && flipped == 0)) {
    throw OptionError(
        "rows", fmt::format("must be a multiple of 4, large enough to flip each point once, got {}",
                            settings.rows));
  }

  const std::array<std::array<double, 2>, 4> points{
      {{1, 0}, {gamma, -gamma}, {gamma, -gamma}, {gamma, 5 * gamma}}};
  const double radians = settings.angle * std::numbers::pi / 180;
  return tabulate(settings.rows, 2, [&](std::size_t row, std::vector<double>& x) {
    const auto [x1, x2] = points[row % 4];
    x[0] = x1 * std::cos(radians) + x2 * std::sin(radians);
    x[1] = x2 * std::cos(radians) - x1 * std::sin(radians);
    return row < 4 * static_cast<std::size_t>(flipped) ? -1.0 : 1.0;
  });
}

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/matrix.hpp>

#include <span>
#include <vector>

#include "noise/evidence.hpp"

namespace sturdyboost {

/// The log-odds of the true class, as a weighted sum of several models' scores plus offsets.
struct Blend {
  std::vector<double> weights;
  /// One for each output.
  std::vector<double> offsets;

  [[nodiscard]] Scores of(std::span<const Scores> members) const;
};

/// The first of two members, with `share` of its spread handed to the second.
Blend leaning_on_second(const Evidence& evidence, double share);

/// What blends are plausible before the labels are seen.
///
/// Labels alone often cannot tell separable classes with noise from overlapping ones without. The
/// prior settles it by how widely true log-odds usually spread, which is more where scores fall in
/// two clusters than where they form one, and by how often one cluster means a weak signal.
///
/// A blend's coordinates are the logarithm of the spread that each member would give it if all were
/// like that one, and then its mean for each output.
class BlendPrior {
 public:
  explicit BlendPrior(const Evidence& evidence);

  [[nodiscard]] Blend blend_at(std::span<const double> point) const;
  /// Each member's mean score for each output.
  [[nodiscard]] const Matrix& means() const { return means_; }
  /// Returns minus the log density, and adds its gradient.
  [[nodiscard]] double cost(std::span<const double> point, std::span<double> gradient) const;
  /// Once the noise is settled the labels mostly fix the spread. This leans towards caution.
  void relax();

 private:
  /// One part of a mixture of normals, for the logarithm of the blend's spread.
  struct Level {
    double odds = 0;
    double centre = 0;
    double deviation = 1;
  };

  Matrix means_;
  std::vector<double> spreads_;
  Level usual_;
  Level weak_ = {};
  double odds_of_stranger_;
  double offset_deviation_;
  bool is_calibrated_;
};

}  // namespace sturdyboost

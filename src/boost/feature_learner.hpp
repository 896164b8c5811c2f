#pragma once

#include <cstdint>
#include <vector>

#include "boost/base_classifier.hpp"
#include "select/problem.hpp"

namespace sturdyboost {

/// Base classifiers that are a numeric feature or its negation, as in Long and Servedio (2010).
/// For two classes.
class FeatureLearner {
 public:
  /// Throws if a feature is not a number.
  FeatureLearner(const Problem& problem, const Context& context);

  /// The feature of steepest descent, divided by its greatest size so that it lies in [-1, 1].
  /// `weights` has each row's boosting weight times its row weight, and sums to 1.
  [[nodiscard]] BaseClassifier fit(std::span<const double> weights) const;

 private:
  struct Candidate {
    std::uint32_t feature;
    double greatest_size;
    bool is_real_valued;
    /// The label's sign times the scaled feature; 0 in rows that are not learnt from.
    std::vector<double> agreement;
  };

  Context context_;
  std::vector<Candidate> candidates_;
};

}  // namespace sturdyboost

#pragma once

// The true class, learnt from answers by a softmax with Gaussian priors.
//
// A row's score for a class is a multiple of its held-out log-probability, a bonus if the class is
// its label, a term for the class and one for the pair of label and class, and a Gaussian process.
// The bonus depends on the row's credit and its groupings. The process is taken on some of the
// answered rows (Nystrom's method), and averaged over several sizes by Laplace's evidence for each.
// Rows are chosen on what was known before their answers, so the fit needs no weights.

#include <sturdyboost/review.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "review/clues.hpp"

namespace sturdyboost {

class AnswerModel {
 public:
  /// Every answer is one of the `classes`. The clues must outlive this.
  AnswerModel(const Clues& clues, std::span<const Answer> answers, std::size_t classes,
              const Context& context);

  /// Writes the row's chance of each true class. `scratch` saves an allocation for each row.
  void predict(std::size_t row, std::span<double> chances, std::vector<float>& scratch) const;

 private:
  const Clues* clues_;
  std::vector<std::size_t> landmark_rows_;
  RowKernel::Landmarks landmarks_;
  /// The weights that all classes share, as distances from their priors.
  std::vector<double> shared_;
  /// Row: label; column: true class.
  Matrix offsets_;
  /// For each class, a weight for each landmark.
  std::vector<float> pulls_;
};

}  // namespace sturdyboost

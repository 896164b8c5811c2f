#pragma once

#include <sturdyboost/matrix.hpp>

#include <cstdint>
#include <span>

#include "support/row_loops.hpp"

namespace sturdyboost {

/// Given labels as noisy evidence of true classes. It refers to the labels and their marks.
class LabelLikelihood {
 public:
  /// `noise` holds the chance that each true class (row) gets each label (column). A verified
  /// row's label is its true class; `verified` may be empty.
  LabelLikelihood(const Matrix& noise, std::span<const std::int32_t> labels,
                  std::span<const std::uint8_t> verified);

  /// Bayes' rule for a block, laid out as by `softmax_block`: from each class's chance given the
  /// features to that given the label too. Also writes the chance of each row's label.
  void update(RowRange block, const double* priors, double* posteriors,
              double* label_chances) const;

 private:
  /// For each class, the chance of each label, and then of each verified label.
  Matrix table_;
  std::span<const std::int32_t> labels_;
  std::span<const std::uint8_t> verified_;
};

}  // namespace sturdyboost

#include "select/label_likelihood.hpp"

#include <algorithm>
#include <array>

namespace sturdyboost {

LabelLikelihood::LabelLikelihood(const Matrix& noise, std::span<const std::int32_t> labels,
                                 std::span<const std::uint8_t> verified)
    : table_(noise.rows(), 2 * noise.rows()), labels_(labels), verified_(verified) {
  for (std::size_t k = 0; k < noise.rows(); ++k) {
    std::ranges::copy(noise.row(k), table_.row(k).begin());
    table_(k, noise.rows() + k) = 1;
  }
}

void LabelLikelihood::update(RowRange block, const double* priors, double* posteriors,
                             double* label_chances) const {
  const std::size_t rows = block.size();
  const auto classes = static_cast<std::int32_t>(table_.rows());
  std::array<std::int32_t, kBlockRows> columns;
  std::copy_n(&labels_[block.begin], rows, columns.begin());
  for (std::size_t i = 0; i < rows && !verified_.empty(); ++i)
    columns[i] += verified_[block.begin + i] != 0 ? classes : 0;

  std::fill_n(label_chances, rows, 1e-307);
  for (std::size_t k = 0; k < table_.rows(); ++k) {
    simd::for_each(rows, [label_chances, column = columns.data(), chance = table_.row(k).data(),
                          prior = priors + k * kBlockRows,
                          joint = posteriors + k * kBlockRows](std::size_t i) STURDYBOOST_INLINE {
      joint[i] = prior[i] * chance[column[i]];
      label_chances[i] += joint[i];
    });
  }
  std::array<double, kBlockRows> inverses;
  double* const inverse = inverses.data();
  simd::for_each(rows,
                 [=](std::size_t i) STURDYBOOST_INLINE { inverse[i] = 1 / label_chances[i]; });
  for (std::size_t k = 0; k < table_.rows(); ++k) {
    simd::for_each(rows, [inverse, joint = posteriors + k * kBlockRows](std::size_t i)
                             STURDYBOOST_INLINE { joint[i] *= inverse[i]; });
  }
}

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "linear/design.hpp"
#include "review/row_space.hpp"

namespace sturdyboost {

/// A column of free text as TF-IDF vectors of length 1, which are compared by their cosine.
class WordSpace {
 public:
  WordSpace(const WeightedColumn& texts, const Context& context);

  /// Adds each row's squared distance from this one, on the scale of `RowSpace`.
  void add_squared_distances(std::size_t row, std::span<double> out) const;
  /// The multiplications for a usual row and one landmark, and the numbers held for a landmark.
  [[nodiscard]] std::size_t width() const { return design_.rows.size() / design_.rows.rows(); }
  [[nodiscard]] std::size_t landmark_size() const {
    return design_.terms() + design_.rows.columns();
  }

  class Landmarks {
   public:
    /// The space must outlive this.
    Landmarks(const WordSpace& space, std::span<const std::size_t> rows, const Context& context);

    /// Adds `weight` times the row's weighted cosine with each landmark to the start of `out`.
    void add_kernel(std::size_t row, float weight, std::span<float> out) const;

   private:
    const WordSpace* space_;
    /// For each word, its product with each landmark.
    Lanes products_;
  };

 private:
  /// Calls `visit(term, value)` for the row's terms. A term may come several times.
  template <class Visit>
  void for_each_term(std::size_t row, const Visit& visit) const;

  Design design_;
  /// For each row, the factor that makes its length 1, or 0 if it has no known term.
  std::vector<float> scales_;
  float weight_;
};

}  // namespace sturdyboost

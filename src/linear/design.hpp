#pragma once

#include <optional>
#include <vector>

#include "linear/sparse_matrix.hpp"

namespace sturdyboost {

/// What a linear model sees: rows by terms, scaled so that a usual row has length 1.
///
/// It may be held as a product. A text has few words and a word has many terms, so going by way
/// of the words takes a fraction of the work.
struct Design {
  SparseMatrix rows;
  /// The terms of each of the columns of `rows`, unless those are the terms.
  std::optional<SparseMatrix> parts = std::nullopt;
  /// A further term that every row has. Without one, a row that has no terms gets the prior odds.
  float constant = 0;

  [[nodiscard]] std::size_t terms() const { return parts ? parts->columns() : rows.columns(); }
  [[nodiscard]] Lanes times(const Lanes& weights, const Context& context) const {
    return parts ? rows.times(parts->times(weights, context), context)
                 : rows.times(weights, context);
  }
};

/// Multiplies by the inner products of some rows of a design, without forming them.
class Gram {
 public:
  /// The matrices must outlive this. `parts` may be null.
  Gram(const SparseMatrix& rows, const SparseMatrix* parts, std::size_t lanes);

  /// The sum of the rows, each times its share.
  const Lanes& combine(const Lanes& shares, const Context& context);
  /// Each row's inner product with that sum.
  void multiply(const Lanes& shares, Lanes& product, const Context& context);

 private:
  const SparseMatrix* rows_;
  const SparseMatrix* parts_;
  SparseMatrix columns_;
  SparseMatrix holders_;
  Lanes by_column_;
  Lanes by_term_;
};

}  // namespace sturdyboost

#include "linear/design.hpp"

namespace sturdyboost {

Gram::Gram(const SparseMatrix& rows, const SparseMatrix* parts, std::size_t lanes)
    : rows_(&rows), parts_(parts), columns_(rows.transposed()), by_column_(rows.columns(), lanes) {
  if (parts == nullptr) return;
  holders_ = parts->transposed();
  by_term_ = Lanes(parts->columns(), lanes);
}

const Lanes& Gram::combine(const Lanes& shares, const Context& context) {
  columns_.multiply(shares, by_column_, context);
  if (parts_ == nullptr) return by_column_;
  holders_.multiply(by_column_, by_term_, context);
  return by_term_;
}

void Gram::multiply(const Lanes& shares, Lanes& product, const Context& context) {
  combine(shares, context);
  if (parts_ != nullptr) parts_->multiply(by_term_, by_column_, context);
  rows_->multiply(by_column_, product, context);
}

}  // namespace sturdyboost

#pragma once

#include <span>
#include <vector>

#include "linear/sparse_matrix.hpp"
#include "model/slopes.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {

/// Numeric columns on one scale, for a sample of rows that every worker of a team gets whole.
///
/// A column that is mostly 0 stays sparse and keeps its size beside others like it, as the weights
/// of a TF-IDF matrix should. Any other is standardised. Constant columns are left out.
struct NumberDesign {
  /// Null columns are passed over.
  NumberDesign(std::span<const Column* const> columns, const RowSample& sample,
               const Context& context);

  /// The most rows of such columns that a design should hold.
  static std::size_t affordable_rows(std::span<const Column* const> columns, std::size_t rows,
                                     const Context& context);

  std::vector<Ramp> ramps;
  /// A term is its ramp's height times its unit.
  std::vector<double> units;
  /// The mean square of each term.
  std::vector<double> powers;
  SparseMatrix rows;
};

}  // namespace sturdyboost

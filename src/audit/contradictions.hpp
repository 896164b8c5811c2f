#pragma once

#include <sturdyboost/audit.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "audit/examination.hpp"

namespace sturdyboost {

/// Sets of rows that describe one thing, and yet differ in label.
struct Conflicts {
  /// A row in this worker's memory, and its set.
  struct Row {
    std::size_t row;
    std::size_t set;
  };

  /// For each set, its number of rows with each label.
  std::vector<std::vector<double>> votes;
  std::vector<Row> own_rows;
  /// Over all workers: the rows in the sets, and how many must change for each set to agree.
  std::size_t rows = 0;
  std::size_t outvoted = 0;
};

/// Compares up to four million rows.
struct Contradictions {
  explicit Contradictions(const Examination& examination);

  /// Not all labels of a set can be right, however well each suits its row.
  void raise_suspicion(Audit& audit, const Examination& examination) const;

  Conflicts of_identifiers;
  /// Of rows whose features are equal, where chance would not make them so.
  Conflicts of_copies;
  /// Of texts that are copies or nearly so. One word can change a text's class, so these raise no
  /// suspicion.
  Conflicts of_near_texts;
};

}  // namespace sturdyboost

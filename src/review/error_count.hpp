#pragma once

// How many labels are wrong, from the rows that were drawn by lot.
//
// Each draw gives an estimate: the errors outside the pool, plus those expected in it, plus the
// drawn row's surprise over its chance. That is unbiased however poor the expectations are (Zrnic
// and Candes, 2024). A count is ruled out if betting against it on these estimates would have paid
// too well (Waudby-Smith and Ramdas, 2024). Stakes are limited by the worst that a draw could have
// brought, so errors that no draw has met are allowed for.

#include <array>
#include <cstddef>

#include "review/ledger.hpp"

namespace sturdyboost {

/// In rows, of the labels as first given. A row that nobody has settled counts as wrong for the
/// upper bounds, and as right for the lower.
struct ErrorCount {
  /// `guess` is the share of errors to assume as far as the answers settle nothing.
  explicit ErrorCount(const Ledger& ledger, double guess = 0);

  std::size_t checked = 0;
  std::size_t found = 0;
  std::size_t undecided = 0;
  /// The rows whose true class is not known.
  std::size_t unknown = 0;
  /// The draws that the count rests on; none until one of them is settled.
  std::size_t draws = 0;

  double estimate = 0;
  /// From the best stake in hindsight, as in empirical likelihood: about 95%.
  std::array<double, 2> interval{};
  /// From stakes fixed in advance: at least 95%, at all times at once, by Ville's inequality.
  double anytime_most = 0;
};

}  // namespace sturdyboost

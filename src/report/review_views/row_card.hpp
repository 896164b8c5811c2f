#pragma once

#include "report/output/json.hpp"
#include "report/review_views/shown_table.hpp"

namespace sturdyboost {

/// All that the page shows of a row to check. For a row that was drawn for the count, that is only
/// its values, its label and the answers to choose from.
Json row_card(const Proposal& proposal, const Review& review, const ShownTable& table);

}  // namespace sturdyboost

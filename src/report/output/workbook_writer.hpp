#pragma once

#include <string>
#include <vector>

namespace sturdyboost {

/// An Excel workbook to fill in. The first line holds headings, the first column whole numbers, and
/// the second offers the `choices`. All else is stored as text, which a spreadsheet leaves alone.
std::string form_workbook(const std::vector<std::vector<std::string>>& lines,
                          const std::vector<std::string>& choices);

}  // namespace sturdyboost

#pragma once

#include "report/review_views/shown_table.hpp"

#include <span>
#include <string>
#include <vector>

/// The sheet that goes out, with a line for each row to check.
namespace sturdyboost {

inline constexpr const char* kRowHeading = "row";
inline constexpr const char* kAnswerHeading = "answer";
inline constexpr const char* kLabelHeading = "label";

/// What the table's own columns are called on the sheet.
std::vector<std::string> own_sheet_headings(const ShownTable& table);

/// The file's bytes: a workbook if its `name` ends in .xlsx, and otherwise CSV.
std::string question_sheet(std::span<const Proposal> proposals, const Review& review,
                           const ShownTable& table, const std::string& name);

}  // namespace sturdyboost

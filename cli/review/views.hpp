#pragma once

#include "report/output/output.hpp"
#include "review/review.hpp"

#include <cstddef>
#include <string>

/// The forms in which a review is handed to the user.
namespace sturdyboost {

/// For the terminal: the verdict, the matrix, and the `top` suspects.
std::string review_text(const Review& review, std::size_t top);
std::string review_json(const Review& review);
/// One self-contained HTML page.
std::string review_page(const Review& review);

/// CSV with a line for each row, most suspect first.
void write_review_sheet(const Review& review, Output& output, int threads);
/// For each of the file's rows, the suggestion if it is flagged, or else null.
std::vector<const std::string*> corrected_labels(const Review& review);

}  // namespace sturdyboost

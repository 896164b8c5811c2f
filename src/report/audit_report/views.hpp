#pragma once

#include "report/audit_report/audit_view.hpp"
#include "report/output/json.hpp"
#include "report/output/output.hpp"

#include <cstddef>
#include <string>

/// The forms in which an audit is handed to the user.
namespace sturdyboost {

/// For the terminal: the verdict, the matrix, and the `top` suspects.
std::string audit_text(const AuditView& view, std::size_t top);
Json audit_json(const AuditView& view);
/// The most suspects that the page lists.
inline constexpr std::size_t kRowsOnReport = 500;
/// One self-contained HTML page.
std::string audit_page(const AuditView& view);

/// CSV with a line for each row, most suspect first.
void write_review_sheet(const AuditView& view, Output& output, int threads);
/// For each of the file's rows, the suggestion if it is flagged, or else null.
std::vector<const std::string*> corrected_labels(const AuditView& view);

}  // namespace sturdyboost

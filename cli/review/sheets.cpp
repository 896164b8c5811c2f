#include "report/output/csv_writer.hpp"
#include "review/views.hpp"
#include "support/wording.hpp"

#include <set>

namespace sturdyboost {
namespace {

void write_sheet_header(const Review& review, const std::vector<std::size_t>& own, Output& output) {
  std::vector<std::string> names = {"row",     "label",   "suggested_label",
                                    "p_wrong", "flagged", "expected_errors"};
  if (!review.reasons.empty()) names.emplace_back("reasons");
  std::set<std::string> taken(names.begin(), names.end());
  for (const std::size_t column : own) {
    std::string name = review.file.header.columns[column].name;
    while (!name.empty() && !taken.insert(name).second) name.insert(0, "data_");
    names.push_back(std::move(name));
  }
  CsvWriter csv(output);
  for (const std::string& name : names) csv.text(name);
  csv.end_row();
}

}  // namespace

void write_review_sheet(const Review& review, Output& output, int threads) {
  const std::vector<std::size_t> own = review.own_columns();
  write_sheet_header(review, own, output);
  write_rows(output, review.ranking.size(), threads, [&](std::size_t rank, CsvWriter& csv) {
    const std::size_t row = review.ranking[rank];
    csv.number(review.file_rows[row] + 1).text(review.label(row)).text(review.suggestion(row));
    csv.number(review.audit.p_wrong[row]).number(review.audit.flagged[row] != 0 ? 1 : 0);
    csv.text(fixed(review.expected_errors[rank], 2));
    if (!review.reasons.empty()) csv.text(review.reasons[row]);
    const auto cells = review.file.records.row(review.file_rows[row]);
    for (const std::size_t column : own) csv.text(cells[column]);
    csv.end_row();
  });
}

std::vector<const std::string*> corrected_labels(const Review& review) {
  std::vector<const std::string*> corrections(review.file.rows);
  for (std::size_t row = 0; row < review.labels.size(); ++row) {
    if (review.audit.flagged[row] != 0)
      corrections[review.file_rows[row]] = &review.suggestion(row);
  }
  return corrections;
}

}  // namespace sturdyboost

#include "report/model_summary.hpp"
#include "review/views.hpp"
#include "support/wording.hpp"

#include <algorithm>
#include <span>

namespace sturdyboost {
namespace {

std::string milestones_text(const Review& review) {
  std::vector<std::vector<std::string>> rows = {{"suspects checked", "wrong labels to expect"}};
  for (const auto [count, errors] : review.milestones()) {
    rows.push_back({with_commas(count), fixed(errors, 1)});
  }
  return rows.size() > 1 ? "\n" + aligned(rows, "r") : "";
}

std::string suspects_text(const Review& review, std::size_t top) {
  std::vector<std::vector<std::string>> rows = {{"row", "p_wrong", "label", "suggested"}};
  const auto id = review.identifier();
  if (id) rows[0].push_back(review.file.header.columns[*id].name);
  if (!review.reasons.empty()) rows[0].emplace_back("reasons");
  for (const std::size_t row : std::span(review.ranking).first(std::min(top, review.flagged))) {
    const std::size_t file_row = review.file_rows[row];
    auto& cells = rows.emplace_back(
        std::vector{std::to_string(file_row + 1), percent(review.audit.p_wrong[row]),
                    shortened(review.label(row), 30), shortened(review.suggestion(row), 30)});
    if (id) cells.push_back(shortened(review.file.records.row(file_row)[*id], 40));
    if (!review.reasons.empty()) cells.push_back(shortened(review.reasons[row], 100));
  }
  return rows.size() > 1 ? "\n" + aligned(rows, "rrl") : "";
}

}  // namespace

std::string review_text(const Review& review, std::size_t top) {
  const Audit& audit = review.audit;
  const auto [low, high] = audit.noise_rate_interval;
  const std::string rate = concat(percent(audit.noise_rate), " (95% interval ", percent(low),
                                  " to ", percent(high), ")");
  return concat(printable(audit.verdict), "\n\n",
                aligned({{"rows", with_commas(review.ranking.size())},
                         {"noise rate", rate},
                         {"flagged", with_commas(review.flagged)}},
                        "l"),
                noise_matrix_text(audit.noise_matrix, audit.classes), milestones_text(review),
                suspects_text(review, top));
}

std::string review_json(const Review& review) {
  const Audit& audit = review.audit;
  Json milestones = Json::array();
  for (const auto [rows, errors] : review.milestones()) {
    milestones.push_back({{"first_rows", rows}, {"errors", errors}});
  }
  return json_text({{"rows", review.ranking.size()},
                    {"noise_rate", audit.noise_rate},
                    {"noise_rate_interval", audit.noise_rate_interval},
                    {"flagged", review.flagged},
                    {"verdict", audit.verdict},
                    {"notes", audit.notes},
                    {"classes", audit.classes},
                    {"noise_matrix", json_of(audit.noise_matrix)},
                    {"expected_errors", milestones}});
}

}  // namespace sturdyboost

#include "report/model_summary.hpp"
#include "review/views.hpp"
#include "support/wording.hpp"

#include <algorithm>
#include <span>

namespace sturdyboost {
namespace {

/// A row that is not flagged is still listed if it has this chance of being wrong.
constexpr double kWorthALook = 0.1;

std::string verdict_text(const Audit& audit) {
  std::string text = printable(audit.headline) + "\n\n";
  for (const Finding& finding : audit.findings)
    text += concat("* ", printable(finding.message), "\n\n");
  return concat(text, printable(audit.advice), "\n");
}

std::string wrong_share_text(const Audit& audit) {
  const auto [low, high] = audit.wrong_share_interval;
  if (high < 1) return concat(percent(low), " to ", percent(high));
  return low > 0 ? concat(percent(low), " or more") : "unknown";
}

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
  for (const std::size_t row :
       std::span(review.ranking).first(std::min(top, review.ranking.size()))) {
    if (review.audit.p_wrong[row] < kWorthALook && review.audit.flagged[row] == 0) break;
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
  return concat(verdict_text(audit), "\n",
                aligned({{"rows", with_commas(review.ranking.size())},
                         {"wrong labels", wrong_share_text(audit)},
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
  Json json{{"rows", review.ranking.size()}, {"flagged", review.flagged}};
  json.update(conclusions_json(audit));
  json.update({{"notes", audit.notes},
               {"classes", audit.classes},
               {"noise_matrix", json_of(audit.noise_matrix)},
               {"expected_errors", milestones}});
  return json_text(json);
}

}  // namespace sturdyboost

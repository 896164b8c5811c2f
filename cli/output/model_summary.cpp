#include "output/model_summary.hpp"

#include "support/wording.hpp"

#include <cmath>

namespace sturdyboost::cli {

Json summary_json(const Model& model) {
  const TrainingSummary& summary = model.summary();
  Json json = {{"method", summary.method},
               {"options", json_of(summary.options)},
               {"seed", summary.seed},
               {"rows", summary.rows},
               {"label", model.label_name()},
               {"classes", model.classes()},
               {"rounds", model.rounds()},
               {"trees", model.trees()},
               {"status", to_string(summary.status)},
               {"figures", summary.figures},
               {"notes", summary.notes}};
  if (!model.noise_matrix().empty()) json["noise_matrix"] = json_of(model.noise_matrix());
  return json;
}

std::string summary_text(const Model& model) {
  const TrainingSummary& summary = model.summary();
  std::vector<std::vector<std::string>> rows = {
      {"method", summary.method},
      {"trained on", counted(summary.rows, "row")},
      {"classes", concat(quoted_list(model.classes()), ", from ", in_quotes(model.label_name()))},
      {"size", concat(counted(model.trees(), "tree"), " in ", counted(model.rounds(), "round"))},
      {"status", std::string(to_string(summary.status))}};
  for (const auto& [name, value] : summary.figures) {
    rows.push_back({name, value == std::trunc(value) ? number_text(value) : fixed(value, 4)});
  }
  return aligned(rows, "l");
}

std::string class_table(const Matrix& matrix, const std::vector<std::string>& classes,
                        const std::string& corner, std::string (*format)(double)) {
  constexpr std::size_t kMostClasses = 30;
  if (matrix.empty()) return "";
  if (classes.size() > kMostClasses)
    return concat("\n", corner, ": too large to show; see --json\n");
  std::vector<std::vector<std::string>> rows = {{corner}};
  for (std::size_t row = 0; row < classes.size(); ++row) {
    rows[0].push_back(shortened(classes[row], 20));
    rows.push_back({rows[0].back()});
    for (const double value : matrix.row(row)) rows.back().push_back(format(value));
  }
  return "\n" + aligned(rows, "lr");
}

std::string noise_matrix_text(const Matrix& matrix, const std::vector<std::string>& classes) {
  return class_table(matrix, classes, "true class \\ label",
                     [](double share) { return percent(share); });
}

}  // namespace sturdyboost::cli

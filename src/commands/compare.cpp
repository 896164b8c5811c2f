#include "commands/commands.hpp"
#include "commands/shared_arguments.hpp"
#include "ingest/dataset.hpp"
#include "report/study_report/comparison_text.hpp"
#include "support/wording.hpp"

#include <sturdyboost/compare.hpp>
#include <sturdyboost/error.hpp>

#include <cmath>

namespace sturdyboost {
namespace {

constexpr const char* kCompareFooter =
    R"(The table has the columns dataset, method, the metric and, if there are several rates, noise.
Rows that agree in all but the metric, such as a study's repeats, are averaged.

Examples:
  sturdyboost compare out/results.csv --metric error_noisy
  sturdyboost compare scores.csv --metric accuracy --higher-is-better --control ours)";

std::string name_in(const Column& column, std::size_t row) {
  const double code = column.at(row);
  if (code >= 0) return column.categories()[static_cast<std::size_t>(code)];
  throw InputError(fmt::format("column {} is empty in row {}", in_quotes(column.name()), row + 1));
}

class Compare final : public Command {
 public:
  Usage usage() override {
    return {"compare",
            "Rank methods over data sets, and test whether they differ",
            kCompareFooter,
            {{"Options",
              {{"RESULTS", &path_, "", "A table of scores, such as a study's results.csv", true},
               {"--metric", &metric_, "COL", "The scores to rank (default error_clean)"},
               {"--higher-is-better", &settings_.higher_is_better, "", "As for accuracy or AUC"},
               {"--control", &settings_.control, "METHOD", "For Holm's test (default: the best)"},
               {"--alpha", &settings_.alpha, "X", "The level of the tests (default 0.05)"}}},
             reading_arguments(reading_)}};
  }

  void run(Console& console) override {
    const Comparison comparison = compare(read_scores(console), settings_);
    console.print(console.options().json ? comparison.to_json() : comparison_text(comparison));
  }

 private:
  std::vector<Score> read_scores(Console& console) const {
    if (metric_ == "dataset" || metric_ == "method" || metric_ == "noise") {
      throw InputError("--metric must name a column of scores, not " + in_quotes(metric_));
    }
    const Table table = read_columns(path_,
                                     {{"dataset", ColumnKind::kCategory},
                                      {"method", ColumnKind::kCategory},
                                      {metric_},
                                      {.name = "noise", .optional = true}},
                                     reading_, console);
    const std::vector<Column>& columns = table.columns();
    std::vector<Score> scores;
    scores.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      scores.push_back({name_in(columns[0], row), name_in(columns[1], row),
                        columns.size() > 3 ? columns[3].at(row) : 0.0, columns[2].at(row)});
    }
    return scores;
  }

  std::string path_;
  std::string metric_ = "error_clean";
  CompareSettings settings_;
  ReadOptions reading_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace sturdyboost

#include "commands/commands.hpp"
#include "commands/shared_arguments.hpp"
#include "ingest/labelled_rows.hpp"
#include "ingest/row_reader.hpp"
#include "report/model_summary.hpp"
#include "support/wording.hpp"

#include <sturdyboost/metrics.hpp>
#include <sturdyboost/model.hpp>

#include <cmath>

namespace sturdyboost {
namespace {

constexpr auto kEvaluateFooter =
    R"(Each figure is measured against the file's labels, right or wrong.

Example:
  sturdyboost evaluate model.json test.csv --json)";

Json as_json(const Evaluation& result, const std::vector<std::string>& classes) {
  Json json = {{"rows", result.rows},         {"error", result.error},
               {"log_loss", result.log_loss}, {"auc", result.auc},
               {"classes", classes},          {"confusion", json_of(result.confusion)}};
  for (std::size_t k = 0; k < classes.size(); ++k) json["recall"][classes[k]] = result.recall[k];
  return json;
}

std::string as_text(const Evaluation& result, const std::vector<std::string>& classes) {
  const std::string figures = aligned({{"rows", with_commas(result.rows)},
                                       {"error", percent(result.error, 2)},
                                       {"log loss", fixed(result.log_loss, 4)},
                                       {"AUC", fixed(result.auc, 4)}},
                                      "lr");
  std::vector<std::vector<std::string>> recall = {{"class", "recall"}};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    recall.push_back({classes[k], percent(result.recall[k], 1)});
  }
  const auto weight = [](double rows) { return fixed(rows, rows == std::trunc(rows) ? 0 : 2); };
  return fmt::format("{}\n{}{}", figures, aligned(recall, "lr"),
                     class_table(result.confusion, classes, "label \\ prediction", weight));
}

class Evaluate final : public Command {
 public:
  Usage usage() override {
    return {"evaluate",
            "Measure a model's error, log loss, AUC and recall on labelled rows",
            kEvaluateFooter,
            {{"Options",
              {model_argument(model_path_),
               data_argument(data_path_),
               {"--label", &roles_.label, "COL", "The classes (default: as in training)"},
               {"--weight", &roles_.weight, "COL", "How much each row counts"},
               unmatched_column_argument(roles_),
               drop_unlabelled_argument(drop_unlabelled_)}},
             reading_arguments(reading_)}};
  }

  void run(Console& console) override {
    const Model model = Model::load(model_path_);
    const ReadRequest wanted{.roles = roles_, .expected = Expectation::of(model)};
    Dataset data = RowReader(data_path_, wanted, reading_, console).all().data;
    keep_labelled_rows(data, drop_unlabelled_, console);
    const Evaluation result = evaluate(model.probabilities(data.features, console.runtime()),
                                       data.labels.codes_in(model.classes()), data.weights);
    console.print(console.options().json ? json_text(as_json(result, model.classes()))
                                         : as_text(result, model.classes()));
  }

 private:
  std::string model_path_;
  std::string data_path_;
  ColumnRoles roles_;
  ReadOptions reading_;
  bool drop_unlabelled_ = false;
};

}  // namespace

std::unique_ptr<Command> evaluate_command() { return std::make_unique<Evaluate>(); }

}  // namespace sturdyboost

#include "commands/commands.hpp"
#include "commands/shared_arguments.hpp"
#include "report/model_summary.hpp"
#include "support/wording.hpp"

#include <sturdyboost/model.hpp>

namespace sturdyboost {
namespace {

Json as_json(const Model& model) {
  Json json = summary_json(model);
  for (std::size_t i = 0; i < model.features().size(); ++i) {
    const Feature& feature = model.features()[i];
    json["features"].push_back({{"name", feature.name},
                                {"kind", kind_name(feature)},
                                {"categories", feature.categories},
                                {"importance", model.importances()[i]}});
  }
  return json;
}

std::string features_text(const Model& model) {
  constexpr std::size_t kMost = 30;
  const std::vector<double>& importances = model.importances();
  std::vector<std::vector<std::string>> rows = {{"feature", "kind", "importance"}};
  for (const std::size_t i : most_important_features(model, kMost)) {
    const Feature& feature = model.features()[i];
    rows.push_back({shortened(feature.name, 40), kind_name(feature), percent(importances[i])});
  }
  std::string text = aligned(rows, "llr");
  if (importances.size() <= kMost) return text;
  return fmt::format("{}and {} more; --json lists them all\n", text,
                     with_commas(importances.size() - kMost));
}

std::string as_text(const Model& model) {
  const TrainingSummary& summary = model.summary();
  std::vector<std::vector<std::string>> options = {{"option", "value"}};
  for (const auto& [name, value] : summary.options) options.push_back({name, to_string(value)});
  options.push_back({"seed", std::to_string(summary.seed)});
  std::string text =
      fmt::format("{}\n{}\n{}{}", summary_text(model), aligned(options, "l"), features_text(model),
                  noise_matrix_text(model.noise_matrix(), model.classes()));
  for (const std::string& note : summary.notes) text += fmt::format("\n{}\n", printable(note));
  return text;
}

class Inspect final : public Command {
 public:
  Usage usage() override {
    return {"inspect",
            "Show a model's method, options, classes and feature importances",
            "Example:\n  sturdyboost inspect model.json",
            {{"Options", {model_argument(model_path_)}}}};
  }

  void run(Console& console) override {
    const Model model = Model::load(model_path_);
    console.print(console.options().json ? json_text(as_json(model)) : as_text(model));
  }

 private:
  std::string model_path_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace sturdyboost

#include "commands/commands.hpp"
#include "commands/shared_arguments.hpp"
#include "output/model_summary.hpp"
#include "support/wording.hpp"

#include <sturdyboost/model.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace sturdyboost::cli {
namespace {

std::string kind_name(const Feature& feature) {
  constexpr std::array kNames = {"number", "category", "date"};
  return feature.ignored ? "identifier" : kNames[static_cast<std::size_t>(feature.kind)];
}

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
  std::vector<std::size_t> order(importances.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return importances[i]; });
  std::vector<std::vector<std::string>> rows = {{"feature", "kind", "importance"}};
  for (const std::size_t i : std::span(order).first(std::min(order.size(), kMost))) {
    const Feature& feature = model.features()[i];
    rows.push_back({shortened(feature.name, 40), kind_name(feature), percent(importances[i])});
  }
  std::string text = aligned(rows, "llr");
  if (order.size() <= kMost) return text;
  return concat(text, "and ", with_commas(order.size() - kMost), " more; --json lists them all\n");
}

std::string as_text(const Model& model) {
  const TrainingSummary& summary = model.summary();
  std::vector<std::vector<std::string>> options = {{"option", "value"}};
  for (const auto& [name, value] : summary.options) options.push_back({name, to_string(value)});
  options.push_back({"seed", std::to_string(summary.seed)});
  std::string text =
      concat(summary_text(model), "\n", aligned(options, "l"), "\n", features_text(model),
             noise_matrix_text(model.noise_matrix(), model.classes()));
  for (const std::string& note : summary.notes) text += concat("\n", printable(note), "\n");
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

}  // namespace sturdyboost::cli

// Which of a flagged row's values speak against its label: those that the model's explanation
// credits most with the lead of the suggested class.

#include <sturdyboost/audit.hpp>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/explain.hpp"
#include "words/highlights.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kMostReasons = 3;
/// A reason this much weaker than the strongest is not worth the reader's time.
constexpr double kNegligible = 0.1;
/// Bounds the memory on wide tables.
constexpr std::size_t kValuesAtOnce = std::size_t{1} << 23U;

struct Suspect {
  std::size_t row;
  std::int32_t label;
  std::int32_t suggested;
};

/// In the order of the data.
std::vector<Suspect> most_suspect(const Model& model, const Dataset& data, const Audit& audit,
                                  std::size_t most_rows) {
  const std::vector<std::int32_t> labels = data.labels.codes_in(model.classes());
  // A review may have added classes, of which the model can say nothing.
  Labels known{audit.suggested, audit.classes};
  for (std::int32_t& code : known.codes) {
    if (code >= std::ssize(model.classes())) code = kMissingCode;
  }
  const std::vector<std::int32_t> suggested = known.codes_in(model.classes());
  std::vector<Suspect> suspects;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (audit.flagged[row] != 0 && suggested[row] != kMissingCode)
      suspects.push_back({row, labels[row], suggested[row]});
  }
  std::ranges::stable_sort(suspects, std::greater(),
                           [&](const Suspect& suspect) { return audit.p_wrong[suspect.row]; });
  suspects.resize(std::min(suspects.size(), most_rows));
  std::ranges::sort(suspects, {}, &Suspect::row);
  return suspects;
}

/// Suspects by features, in log-odds. Each output is explained only for the rows that it concerns.
Matrix leads_of_suggestions(const ModelData& model, const Table& table,
                            std::span<const Suspect> suspects, const Context& context) {
  const std::size_t features = model.schema.features.size();
  const std::size_t outputs = model.ensemble.outputs();
  Matrix leads(suspects.size(), features);
  for (std::size_t output = 0; output < outputs; ++output) {
    const auto favoured = static_cast<std::int32_t>(outputs == 1 ? 1 : output);
    std::vector<std::size_t> concerned;
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if (suspects[i].label != favoured && suspects[i].suggested != favoured) continue;
      concerned.push_back(i);
      rows.push_back(suspects[i].row);
    }
    if (rows.empty()) continue;
    Matrix contributions(rows.size(), features + 1);
    const Table taken = table.take(rows);
    explain_output(model, ModelRows(model, taken, context), output, contributions, 0, context);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double scale = model.sharpness * (suspects[concerned[i]].label == favoured ? -1 : 1);
      for (std::size_t j = 0; j < features; ++j)
        leads(concerned[i], j) += scale * contributions(i, j);
    }
  }
  return leads;
}

std::vector<Reason> strongest(std::span<const double> leads) {
  const double least = std::max(0.0, kNegligible * std::ranges::max(leads));
  std::vector<Reason> reasons;
  for (std::size_t feature = 0; feature < leads.size(); ++feature) {
    if (leads[feature] > least) reasons.push_back({feature, leads[feature]});
  }
  std::ranges::stable_sort(reasons, std::greater(), &Reason::strength);
  reasons.resize(std::min(reasons.size(), kMostReasons));
  reasons.shrink_to_fit();
  return reasons;
}

void name_words(std::span<Reason> reasons, const Suspect& suspect, const Model& model,
                std::span<const Column* const> columns) {
  for (Reason& reason : reasons) {
    if (model.features()[reason.feature].kind != ColumnKind::kText) continue;
    const std::string_view text = columns[reason.feature]->string_at(suspect.row);
    for (TellingWord& telling : telling_words(text, model.explain_words(reason.feature, text),
                                              suspect.suggested, suspect.label))
      reason.words.push_back(std::move(telling.word));
  }
}

}  // namespace

std::vector<std::vector<Reason>> reasons_against_labels(const Model& model, const Dataset& data,
                                                        const Audit& audit, std::size_t most_rows,
                                                        const Runtime& runtime) {
  if (audit.flagged.size() != data.rows() || data.features.rows() != data.rows()) {
    throw InputError("the audit has " + std::to_string(audit.flagged.size()) +
                     " rows, but the data has " + std::to_string(data.rows()) + " labels and " +
                     std::to_string(data.features.rows()) + " rows of features");
  }
  const Context context(runtime);
  const std::vector<Suspect> suspects = most_suspect(model, data, audit, most_rows);
  const std::size_t at_once = divide_up(kValuesAtOnce, model.features().size());
  const std::vector<const Column*> columns = model.data().schema.columns_in(data.features);
  std::vector<std::vector<Reason>> reasons(data.rows());
  for (std::size_t first = 0; first < suspects.size(); first += at_once) {
    const auto batch =
        std::span(suspects).subspan(first, std::min(at_once, suspects.size() - first));
    const Matrix leads = leads_of_suggestions(model.data(), data.features, batch, context);
    context.parallel_for(batch.size(), [&](std::size_t i) {
      reasons[batch[i].row] = strongest(leads.row(i));
      name_words(reasons[batch[i].row], batch[i], model, columns);
    });
  }
  return reasons;
}

}  // namespace sturdyboost

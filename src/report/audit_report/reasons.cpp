#include "report/audit_report/reasons.hpp"

#include "support/wording.hpp"

#include <fmt/ranges.h>

namespace sturdyboost {

std::string reason_text(const Feature& feature, const Reason& reason, std::string_view cell) {
  if (feature.kind == ColumnKind::kVector) return feature.name;
  if (!reason.words.empty())
    return fmt::format("{} has {}", feature.name, fmt::join(reason.words, ", "));
  return fmt::format("{} = {}", feature.name, cell.empty() ? "missing" : shortened(cell, 60));
}

void add_reasons(AuditView& view, const Model& model, const Dataset& data, std::size_t most_rows,
                 const Runtime& runtime) {
  const auto reasons = reasons_against_labels(model, data, view.audit, most_rows, runtime);
  const AuditedFile& file = view.file;
  for (const Feature& feature : model.features()) {
    if (feature.kind == ColumnKind::kText && !feature.ignored)
      view.text_columns.insert(file.feature_columns.at(feature.name));
  }
  view.reasons.resize(data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    if (reasons[row].empty()) continue;
    const auto cells = file.records.row(view.file_rows[row]);
    std::string& text = view.reasons[row];
    for (const Reason& reason : reasons[row]) {
      const Feature& feature = model.features()[reason.feature];
      const std::string cell = file.header.format == FileFormat::kLibsvm
                                   ? number_text(data.features.columns()[reason.feature].at(row))
                                   : std::string(cells[file.feature_columns.at(feature.name)]);
      text += (text.empty() ? "" : "; ") + reason_text(feature, reason, cell);
      if (!reason.words.empty())
        view.telling_words[{row, file.feature_columns.at(feature.name)}] = reason.words;
    }
  }
}

}  // namespace sturdyboost

#include "report/audit_report/reasons.hpp"

#include "support/wording.hpp"

namespace sturdyboost {

void add_reasons(AuditView& view, const Model& model, const Dataset& data, std::size_t most_rows,
                 const Runtime& runtime) {
  const auto reasons = reasons_against_labels(model, data, view.audit, most_rows, runtime);
  const AuditedFile& file = view.file;
  view.reasons.resize(data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    if (reasons[row].empty()) continue;
    const auto cells = file.records.row(view.file_rows[row]);
    std::string& text = view.reasons[row];
    for (const Reason& reason : reasons[row]) {
      const std::string& name = model.features()[reason.feature].name;
      const std::string value = file.header.format == FileFormat::kLibsvm
                                    ? number_text(data.features.columns()[reason.feature].at(row))
                                    : shortened(cells[file.feature_columns.at(name)], 60);
      text += fmt::format("{}{} = {}", text.empty() ? "" : "; ", name,
                          value.empty() ? "missing" : value);
    }
  }
}

}  // namespace sturdyboost

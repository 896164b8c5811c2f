#include "report/audit_report/reasons.hpp"

#include "support/wording.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace sturdyboost {
namespace {

/// The audit as if the first suspects were flagged too, wherever they look more like another class.
/// Real errors are often too doubtful for a flag, and a reader still wants to know why to look.
Audit with_first_suspects(const AuditView& view) {
  constexpr std::size_t kFirstSuspects = 25;
  Audit audit;
  audit.classes = view.audit.classes;
  audit.p_wrong = view.audit.p_wrong;
  audit.suggested = view.audit.suggested;
  audit.flagged = view.audit.flagged;
  for (std::size_t rank = 0; rank < std::min(kFirstSuspects, view.ranking.size()); ++rank) {
    const std::size_t row = view.ranking[rank];
    audit.suggested[row] = view.likeliest(row);
    audit.flagged[row] = audit.suggested[row] != view.labels[row] ? 1 : 0;
  }
  return audit;
}

}  // namespace

std::string reason_text(const Feature& feature, const Reason& reason, std::string_view cell) {
  if (feature.kind == ColumnKind::kVector) return feature.name;
  if (!reason.words.empty())
    return fmt::format("{} has {}", feature.name, fmt::join(reason.words, ", "));
  return fmt::format("{} = {}", feature.name, cell.empty() ? "missing" : shortened(cell, 60));
}

void add_reasons(AuditView& view, const Model& model, const Dataset& data, std::size_t most_rows,
                 const Runtime& runtime) {
  const auto reasons =
      reasons_against_labels(model, data, with_first_suspects(view), most_rows, runtime);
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

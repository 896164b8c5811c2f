#pragma once

#include "commands/shared_arguments.hpp"
#include "ingest/corrected_copy.hpp"
#include "report/audit_report/audit_view.hpp"
#include "report/output/output.hpp"

#include <optional>
#include <string>
#include <vector>

/// What `audit` and `review` both read and write.
namespace sturdyboost {

struct LabelledFile {
  /// The rows that have a label, and where each is in the file.
  Dataset data;
  std::vector<std::size_t> file_rows;
  AuditedFile file;

  /// From a label or null for each row of the data, to one for each row of the file.
  [[nodiscard]] std::vector<const std::string*> by_file_row(
      const std::vector<const std::string*>& labels) const;
};

/// The reader must keep the records.
LabelledFile read_labelled_file(RowReader& reader, const std::string& path,
                                const MethodOptions& options, Console& console);

/// Gives the model's notes, but for those that its audit has too.
void note_training(const Model& model, const Audit& audit, Console& console);
/// Adds reasons for up to so many flagged rows, or a note if the model cannot be explained.
void explain_flags(AuditView& view, const Model& model, const Dataset& data, std::size_t rows,
                   Console& console);

/// `--report`, `--corrected` and `--save-model`.
class ResultFiles {
 public:
  std::vector<Argument> arguments();
  [[nodiscard]] bool wants_report() const { return !report_path_.empty(); }
  [[nodiscard]] bool wants_copy() const { return !corrected_path_.empty(); }
  [[nodiscard]] bool wants_model() const { return !model_path_.empty(); }
  [[nodiscard]] bool wants_any() const { return wants_report() || wants_copy() || wants_model(); }
  [[nodiscard]] std::vector<std::string> paths_with(const std::string& sheet_path) const {
    return {sheet_path, report_path_, corrected_path_, model_path_};
  }

  /// Before any work: refuses a copy that cannot be made.
  void prepare(const RowReader& reader);
  /// `new_labels` has a label or null for each of the file's rows.
  void write(OutputSet& files, const AuditView& view,
             const std::vector<const std::string*>& new_labels, const std::optional<Model>& model,
             RowReader& reader) const;

 private:
  std::string report_path_;
  std::string corrected_path_;
  std::string model_path_;
  std::optional<CorrectedCopy> copy_;
};

bool takes_standard_output(const std::vector<std::string>& outputs);
void check_json_has_output(const std::vector<std::string>& outputs, const Console& console);
/// Refuses the name of another format.
void check_csv_name(const std::string& path);

}  // namespace sturdyboost

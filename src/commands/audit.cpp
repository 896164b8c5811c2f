#include "commands/commands.hpp"
#include "commands/knowledge.hpp"
#include "commands/probabilities.hpp"
#include "commands/shared_arguments.hpp"
#include "ingest/corrected_copy.hpp"
#include "ingest/labelled_rows.hpp"
#include "ingest/row_reader.hpp"
#include "report/audit_report/reasons.hpp"
#include "report/audit_report/views.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/train.hpp>

#include <filesystem>
#include <list>
#include <stdexcept>

namespace sturdyboost {
namespace {

constexpr auto kAuditFooter =
    R"(The review sheet has a line for each row, most suspect first: row, label, suggested_label,
p_wrong, flagged, expected_errors (among the lines so far), reasons, and the row's own values.

Examples:
  sturdyboost audit loans.csv --label repaid -o view.csv --report audit.html
  sturdyboost audit loans.csv --label repaid --group customer --corrected fixed.csv
  sturdyboost audit this_week.csv --model model.json)";

class AuditCommand final : public Command {
 public:
  Usage usage() override {
    ArgumentGroup columns = column_arguments(roles_);
    columns.arguments.push_back(
        {"--id", &roles_.id, "COL", "What identifies a row; not a feature"});
    ArgumentGroup training = options_.arguments();
    training.arguments.push_back(encoder_argument(encoder_));
    return {
        "audit",
        "Find the wrong labels: how many, which rows, and what they should be",
        kAuditFooter,
        {{"Results",
          {data_argument(data_path_),
           {"-o,--output", &sheet_path_, "FILE", "Write the review sheet, as CSV"},
           {"--report", &report_path_, "FILE", "Write a report, as one HTML page"},
           {"--corrected", &corrected_path_, "FILE", "Write a copy with flagged labels replaced"},
           {"--save-model", &new_model_path_, "FILE", "Write the model that the audit trains"},
           {"--top", &top_, "N", "Suspects to print (default 10)"},
           {"--reasons", &reasons_, "N", "Flagged rows to give reasons for (default 1000)"}}},
         columns,
         knowledge_.arguments(roles_),
         {"Instead of training",
          {{"--model", &model_path_, "MODEL", "Judge by a model that has not seen these rows"},
           {"--probabilities", &probabilities_path_, "FILE",
            "Judge by your own out-of-fold probabilities: p_<class> for each class"}}},
         training,
         reading_arguments(reading_)}};
  }

  void run(Console& console) override {
    check_usage(console);
    if (!model_path_.empty()) model_ = Model::load(model_path_);
    RowReader reader(data_path_, wanted(), reading_, console);
    if (!corrected_path_.empty()) copy_.emplace(reader.header(), corrected_path_);
    RowsRead rows = reader.all();
    Dataset& data = rows.data;
    auto file_rows = keep_labelled_rows(data, options_.drops_unlabelled(), console);
    const std::string name = std::filesystem::path(data_path_).filename();
    AuditedFile file{.name = name == "-" ? "standard input" : name,
                     .header = reader.header(),
                     .rows = rows.count,
                     .label_column = reader.label_column().value_or(0),
                     .id_column = reader.id_column(),
                     .ignored_columns = reader.ignored_columns(),
                     .feature_columns = reader.feature_columns(),
                     .records = std::move(rows.records)};
    Audit audit = judge(data, file, file_rows, console);
    for (const std::string& note : audit.notes) console.note(note);

    auto labels = data.labels.codes_in(audit.classes);
    AuditView view(std::move(audit), std::move(file), std::move(file_rows), std::move(labels));
    explain(view, data, console);
    write_files(view, reader, console);
    if (takes_standard_output()) return;
    console.print(console.options().json ? audit_json(view) : audit_text(view, top_));
  }

 private:
  [[nodiscard]] std::vector<std::string> outputs() const {
    return {sheet_path_, report_path_, corrected_path_, new_model_path_};
  }
  [[nodiscard]] bool takes_standard_output() const {
    return std::ranges::count(outputs(), "-") > 0;
  }

  void check_usage(const Console& console) const {
    check_outputs(outputs(),
                  {data_path_, model_path_, probabilities_path_, knowledge_.matrix_path()});
    if (console.options().json && takes_standard_output()) {
      throw InputError("--json needs standard output to itself; name a file in place of -");
    }
    if (!model_path_.empty() && !probabilities_path_.empty()) {
      throw InputError("give --model or --probabilities, not both");
    }
    Options training = options_.values();
    training.erase("drop_unlabelled");
    const bool trains = model_path_.empty() && probabilities_path_.empty();
    if (!trains && !(training.empty() && encoder_.empty() && new_model_path_.empty())) {
      throw InputError(
          "--model and --probabilities train nothing, so they take no training "
          "options and no --save-model");
    }
    for (const char* extension : {".parquet", ".arff", ".gz", ".xlsx"}) {
      if (!sheet_path_.ends_with(extension)) continue;
      throw InputError(fmt::format("{} would hold plain text; end its name in .csv", sheet_path_));
    }
  }

  [[nodiscard]] ReadRequest wanted() const {
    ReadRequest result{
        .roles = roles_, .keeps_records = true, .keeps_original = !corrected_path_.empty()};
    if (model_) result.expected = Expectation::of(*model_);
    if (!probabilities_path_.empty()) result.expected = Expectation();
    return result;
  }

  Audit judge(const Dataset& data, const AuditedFile& file,
              const std::vector<std::size_t>& file_rows, Console& console) {
    const NoiseKnowledge knowledge =
        knowledge_.values(model_ ? model_->classes() : data.labels.classes, console);
    if (model_) return audit_new_rows(*model_, data, knowledge, console.runtime());
    if (!probabilities_path_.empty()) {
      const Matrix given =
          read_probabilities(probabilities_path_, data.labels.classes, file, console);
      Matrix probabilities(data.rows(), given.columns());
      for (std::size_t row = 0; row < data.rows(); ++row) {
        std::ranges::copy(given.row(file_rows[row]), probabilities.row(row).begin());
      }
      return audit_probabilities(data, probabilities, knowledge, console.runtime());
    }
    const TrainSettings settings{.options = options_.values(),
                                 .seed = console.options().seed,
                                 .knowledge = knowledge,
                                 .encoder = encoder_};
    Fit fit = train(data, settings, console.runtime());
    if (!fit.audit) throw std::logic_error("the default method made no audit");
    for (const std::string& note : fit.model.summary().notes) {
      if (std::ranges::count(fit.audit->notes, note) == 0) console.note(note);
    }
    model_ = fit.model;
    return std::move(*fit.audit);
  }

  void explain(AuditView& view, const Dataset& data, Console& console) const {
    const bool terminal_only = sheet_path_.empty() && report_path_.empty();
    const std::size_t rows = terminal_only ? std::min(top_, reasons_) : reasons_;
    try {
      if (model_ && rows > 0) add_reasons(view, *model_, data, rows, console.runtime());
    } catch (const InputError& refusal) {
      // Not every model can be explained, and the audit stands without reasons.
      console.note(refusal.what());
    }
  }

  /// No file is replaced until all are written.
  void write_files(const AuditView& view, RowReader& reader, Console& console) const {
    const int threads = console.options().threads;
    std::list<Output> files;
    const auto open = [&](const std::string& path) -> Output& {
      return files.emplace_back(path, console);
    };
    if (!sheet_path_.empty()) write_review_sheet(view, open(sheet_path_), threads);
    if (copy_) {
      open(corrected_path_).write(copy_->bytes(reader, view.file.records, corrected_labels(view)));
    }
    if (!report_path_.empty()) open(report_path_).write(audit_page(view));
    if (model_ && !new_model_path_.empty())
      open(new_model_path_).write(model_->file_contents(new_model_path_));
    for (Output& file : files) file.flush();
    for (Output& file : files) file.commit();
  }

  std::string data_path_;
  std::string sheet_path_;
  std::string report_path_;
  std::string corrected_path_;
  std::string new_model_path_;
  std::string model_path_;
  std::string probabilities_path_;
  std::string encoder_;
  std::uint64_t top_ = 10;
  std::uint64_t reasons_ = 1000;
  ColumnRoles roles_;
  ReadOptions reading_;
  MethodOptions options_;
  KnowledgeOptions knowledge_;
  std::optional<CorrectedCopy> copy_;
  /// The one given, or the one trained.
  std::optional<Model> model_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace sturdyboost

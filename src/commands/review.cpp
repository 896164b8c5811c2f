#include "commands/audit_files.hpp"
#include "commands/commands.hpp"
#include "commands/knowledge.hpp"
#include "commands/shared_arguments.hpp"
#include "report/audit_report/views.hpp"
#include "report/output/interrupt.hpp"
#include "report/review_views/answer_sheet.hpp"
#include "report/review_views/question_sheet.hpp"
#include "report/review_views/review_page.hpp"
#include "report/review_views/standing.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

namespace sturdyboost {
namespace {

constexpr auto kReviewFooter =
    R"(With no sheet and no result asked for, it serves a page on this machine until Ctrl-C.
Each answer goes into the state file at once. The data is never changed.
On a sheet, an answer is a class or "cannot tell"; a blank leaves the row for later.

Examples:
  sturdyboost review loans.csv --label repaid --state loans.review
  sturdyboost review loans.csv --label repaid --state loans.review --next 40 -o sheet.xlsx
  sturdyboost review loans.csv --label repaid --state loans.review --answers sheet.xlsx
  sturdyboost review loans.csv --label repaid --state loans.review --corrected fixed.csv)";

/// For a file that is only looked into.
class UnheardListener final : public Listener {
 public:
  [[nodiscard]] Runtime runtime() override { return {}; }
  void inform(std::string_view /*line*/) override {}
  void note(std::string_view /*line*/) override {}
};

class ReviewCommand final : public Command {
 public:
  Usage usage() override {
    ArgumentGroup results{"Results", results_.arguments()};
    results.arguments.push_back({"--only-answered", &only_answered_, "",
                                 "Let --corrected change only labels that someone checked"});
    ArgumentGroup training = options_.arguments();
    training.arguments.push_back(encoder_argument(encoder_));
    return {
        "review",
        "Check the rows that matter most, on a page or a sheet, and learn from the answers",
        kReviewFooter,
        {{"The review",
          {data_argument(data_path_),
           {"--state", &state_path_, "FILE", "Keeps the answers; made if there is none", true},
           {"--reviewer", &desk_.reviewer, "NAME", "Who answers, so that conflicts can be seen"},
           {.names = "--goal",
            .target = &goal_,
            .value_name = "ONE",
            .help = "Also count the errors (the default), or only fix them; it is remembered",
            .choices = {"fix-and-count", "fix"}},
           {"--add-class", &classes_.added, "CLASS", "Allow an answer that no label has yet"}}},
         {"The page",
          {{"--port", &port_, "N", "The port on 127.0.0.1 (default: any that is free)"},
           {"--batch", &batch_, "N", "Rows between one update and the next (default 20)"}}},
         {"The sheet",
          {{"--next", &next_, "N", "Write a sheet of N rows to check"},
           {"-o,--output", &sheet_path_, "SHEET", "Where to: CSV, or a workbook for .xlsx"},
           {"--answers", &answers_path_, "SHEET", "Take a filled sheet back"},
           {"--map-class", &classes_.mapped, "WORD=CLASS", "Read a word on the sheet as a class"},
           {"--answers-encoding", &answers_encoding_, "NAME", "The sheet's, such as cp1252"}}},
         results,
         identified_column_arguments(roles_),
         knowledge_.arguments(roles_),
         training,
         reading_arguments(reading_)}};
  }

  void run(Console& console) override {
    check_usage(console);
    const bool may_copy = serves(console) || results_.wants_copy();
    RowReader reader(data_path_,
                     {.roles = roles_, .keeps_records = true, .keeps_original = may_copy}, reading_,
                     console);
    results_.prepare(reader);
    LabelledFile source = read_labelled_file(reader, data_path_, options_, console);
    const ShownTable table = shown_file(source.file, source.file_rows, source.data);
    std::optional<AnswerSheet> answers;
    if (!answers_path_.empty()) answers.emplace(answers_path_, answers_encoding_, table, console);

    Review review = open_review(source.data, console);
    if (answers) {
      answers->give_to(review, desk_.reviewer, classes_, console);
    } else {
      for (const std::string& name : classes_.added) review.add_class(name);
    }
    if (serves(console)) {
      serve(review, table, source, reader, console);
      review.refresh();
      console.print("\n" + standing_text(review, table));
    } else {
      conclude(review, table, source, reader, console);
    }
  }

 private:
  [[nodiscard]] bool serves(const Console& console) const {
    return !next_ && answers_path_.empty() && !results_.wants_any() && !console.options().json;
  }
  [[nodiscard]] std::vector<std::string> outputs() const {
    return results_.paths_with(next_ && sheet_path_.empty() ? "-" : sheet_path_);
  }

  void check_usage(const Console& console) const {
    const auto require = [](bool holds, const char* message) {
      if (!holds) throw InputError(message);
    };
    require(!is_standard_stream(state_path_), "--state must name a file");
    require(next_ != 0, "--next must be at least 1");
    require(batch_ != 0, "--batch must be at least 1");
    require(next_ || sheet_path_.empty(), "-o writes a sheet; say of how many rows with --next");
    require(!answers_path_.empty() || (classes_.mapped.empty() && answers_encoding_.empty()),
            "--map-class and --answers-encoding go with --answers");
    require(!only_answered_ || results_.wants_copy(), "--only-answered goes with --corrected");
    require(serves(console) || (!batch_ && port_ == 0),
            "--port and --batch are for the page, which a sheet or a result takes the place of");
    require(data_path_ != "-" || answers_path_ != "-", "only one file can be standard input");
    check_port(port_);
    if (!sheet_path_.ends_with(".xlsx")) check_csv_name(sheet_path_);
    std::vector<std::string> written = outputs();
    check_json_has_output(written, console);
    written.push_back(state_path_);
    check_outputs(written, {data_path_, answers_path_, knowledge_.matrix_path()});
  }

  Review open_review(const Dataset& data, Console& console) const {
    ReviewSettings settings{.options = options_.values(),
                            .seed = console.options().seed,
                            .knowledge = knowledge_.values(data.labels.classes, console),
                            .encoder = encoder_};
    if (!goal_.empty())
      settings.goal = goal_ == "fix" ? ReviewGoal::kFix : ReviewGoal::kFixAndCount;
    std::error_code absent;
    if (!answers_path_.empty() && !std::filesystem::exists(state_path_, absent)) {
      console.note(fmt::format("there is no {}, so these answers start a new review", state_path_));
    }
    Review review = Review::open(state_path_, data, settings, console.runtime());
    for (const std::string& note : review.first_audit().notes) console.note(note);
    note_training(review.first_model(), review.first_audit(), console);
    for (const std::string& note : review.notes()) console.note(note);
    return review;
  }

  void serve(const Review& review, const ShownTable& table, const LabelledFile& source,
             RowReader& reader, Console& console) {
    desk_.batch = batch_.value_or(desk_.batch);
    desk_.threads = console.options().threads;
    desk_.copy_name = "corrected-" + (data_path_ == "-" ? "data" : source.file.name);
    if (reader.header().has_types() && !std::filesystem::path(desk_.copy_name).has_extension())
      desk_.copy_name += ".parquet";
    desk_.copy = [&](const std::vector<const std::string*>& labels) {
      return CorrectedCopy(reader.header(), desk_.copy_name)
          .bytes(reader, source.file.records, source.by_file_row(labels));
    };
    Review served = review.snapshot();
    served.attach(state_path_);
    // A tab that is closed while it is being answered must not end the program.
    std::signal(SIGPIPE, SIG_IGN);
    const ReviewPage page(std::move(served), table, desk_, port_);
    console.inform("Open this address in a browser. Ctrl-C stops; every answer is saved at once.");
    console.print(page.address() + "\n");
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }

  /// Refuses to write a new sheet over answers that are nowhere else.
  void check_replaceable(const Review& review, const ShownTable& table) const {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(sheet_path_, absent)) return;
    UnheardListener nobody;
    for (const char* encoding : {"", "latin1", "utf-16"}) {
      try {
        if (!AnswerSheet(sheet_path_, encoding, table, nobody).has_news_for(review)) return;
      } catch (const InputError&) {
        continue;
      }
      throw InputError(
          fmt::format("{} holds answers that would be lost; take them back with --answers, or "
                      "give the new sheet another name",
                      sheet_path_));
    }
  }

  void conclude(Review& review, const ShownTable& table, const LabelledFile& source,
                RowReader& reader, Console& console) const {
    OutputSet files(console);
    if (next_) {
      check_replaceable(review, table);
      const std::vector<Proposal> rows = review.next(*next_, console.runtime());
      if (rows.size() < *next_)
        console.note(fmt::format("only {} left to check", counted(rows.size(), "row")));
      files.open(sheet_path_).write(question_sheet(rows, review, table, sheet_path_));
    }
    review.update(console.runtime());
    AuditView view(review.audit(), source.file, source.file_rows, source.data.labels.codes);
    view.checked = review.progress().checked;
    if (results_.wants_report()) {
      std::ranges::copy(conflict_sentences(review, table), std::back_inserter(view.audit.notes));
      explain_flags(view, review.first_model(), source.data, kRowsOnReport, console);
    }
    std::optional<Model> model;
    if (results_.wants_model()) model = review.refit(console.runtime());
    if (model && results_.wants_copy()) {
      console.note("a score on the corrected copy would flatter the model, which learnt from it");
    }
    const auto which = only_answered_ ? Corrections::kAnswered : Corrections::kAnsweredAndFlagged;
    results_.write(files, view, source.by_file_row(new_labels(review, which)), model, reader);
    files.commit();

    if (takes_standard_output(outputs())) return;
    if (!console.options().json) return console.print(standing_text(review, table));
    Json json = audit_json(view);
    json.update(standing_json(review, table));
    console.print(json_text(json));
  }

  std::string data_path_;
  std::string state_path_;
  std::string sheet_path_;
  std::string answers_path_;
  std::string answers_encoding_;
  std::string goal_;
  std::string encoder_;
  std::optional<std::uint64_t> next_;
  std::optional<std::uint64_t> batch_;
  int port_ = 0;
  bool only_answered_ = false;
  ClassRules classes_;
  DeskSettings desk_;
  ResultFiles results_;
  ColumnRoles roles_;
  ReadOptions reading_;
  MethodOptions options_;
  KnowledgeOptions knowledge_;
};

}  // namespace

std::unique_ptr<Command> review_command() { return std::make_unique<ReviewCommand>(); }

}  // namespace sturdyboost

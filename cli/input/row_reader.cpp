#include "input/row_reader.hpp"

#include "input/column_names.hpp"
#include "input/interpreter.hpp"
#include "input/sparse_columns.hpp"
#include "support/context.hpp"
#include "text/format.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <filesystem>
#include <mutex>
#include <utility>

namespace sturdyboost::cli {
namespace {

template <class Work>
auto naming_file(const std::string& file, const Work& work) {
  try {
    return work();
  } catch (const OptionError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(concat(file, ": ", error.what()));
  }
}

void check_height(std::size_t rows) {
  if (rows <= limits::kRows) return;
  throw InputError("there are more rows than the limit of " + with_commas(limits::kRows));
}

/// Whole numbers, hardly any of which repeats.
bool are_serial_numbers(std::vector<double> values) {
  if (!std::ranges::all_of(values, [](double value) { return value == std::trunc(value); })) {
    return false;
  }
  std::ranges::sort(values);
  return values.size() >= 10 && 10 * std::ranges::unique(values).size() <= values.size();
}

bool count_the_rows(const std::vector<double>& values) {
  const auto skips = [](double value, double next) { return next != value + 1; };
  return values.size() >= 50 && (values[0] == 0 || values[0] == 1) &&
         std::ranges::adjacent_find(values, skips) == values.end();
}

std::string describe(const Header& header) {
  constexpr std::array kFormats = {"CSV", "Parquet", "ARFF", "LIBSVM"};
  std::string text = kFormats[static_cast<std::size_t>(header.format)];
  if (header.format != Format::kCsv) return text;
  if (header.separator == '\t') text = "TSV";
  if (header.separator != '\t' && header.separator != ',') {
    text += concat(" split at '", header.separator, "'");
  }
  return text + (header.decimal_mark == DecimalMark::kComma ? " with decimal commas" : "");
}

std::string describe(const Table& features) {
  constexpr std::array kKinds = {" of numbers", " of text", " of dates"};
  std::string text;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    const std::size_t count =
        std::ranges::count(features.columns(), static_cast<ColumnKind>(kind), &Column::kind);
    if (count == 0) continue;
    text += text.empty() ? "; " + counted(count, "column") : ", " + with_commas(count);
    text += kKinds[kind];
  }
  return text;
}

}  // namespace

class RowReader::Reading {
 public:
  Reading(const std::string& path, const std::string& file, Wanted wanted,
          const ReadOptions& options, Console& console)
      : runtime_(console.runtime()),
        context_({.threads = runtime_.threads, .should_stop = runtime_.should_stop}),
        notes_(file, console),
        wanted_(std::move(wanted)),
        source_(open_source(path, options, wanted_.likely_names())),
        interpreter_(header(), options, notes_),
        is_pipe_(path == "-" || !std::filesystem::is_regular_file(path)) {
    for (const std::string& note : header().notes) notes_.add(note);
    selection_ = select_columns(header(), wanted_, notes_);
    if (wanted_.expected) classes_.add(wanted_.expected->classes);
    for (const SelectedFeature& feature : selection_.features) {
      Vocabulary& known = categories_.emplace_back();
      if (feature.expected == nullptr) continue;
      known.add(feature.expected->categories);
      known.add(feature.expected->pooled);
    }
  }

  [[nodiscard]] const Header& header() const { return source_->header(); }
  [[nodiscard]] const Selection& selection() const { return selection_; }

  [[nodiscard]] std::optional<std::size_t> column_of(std::optional<std::size_t> request) const {
    return request ? std::optional(selection_.plan.requests[*request].column) : std::nullopt;
  }

  Rows read(bool to_the_end) {
    Batch batch;
    batch.columns.resize(selection_.plan.requests.size());
    const std::size_t expected_rows =
        to_the_end ? std::min(header().expected_rows, limits::kRows) : 0;
    while (!ended_ && (to_the_end || batch.rows == 0)) {
      append(parse_more(), batch, expected_rows);
      check_height(batch.rows);
      runtime_.on_progress({"reading", source_->share_read()});
    }
    return batch.rows == 0 ? Rows() : interpret(batch);
  }

 private:
  /// Threads take turns to read a block, which each then parses while it is in its cache. The
  /// number of blocks does not depend on the threads, and nor does the error.
  std::vector<Batch> parse_more() {
    const std::size_t most = std::clamp<std::size_t>(400'000 / header().columns.size(), 2, 32);
    std::vector<Source::Job> jobs;
    // Ctrl-C ends a wait for a pipe only on this thread.
    while (is_pipe_ && jobs.size() < most) jobs.push_back(next_job());

    std::vector<Batch> parts(most);
    std::vector<std::exception_ptr> failures(most);
    std::mutex turn;
    std::size_t taken = 0;
    context_.parallel_for(most, [&](std::size_t /*task*/) {
      std::unique_lock lock(turn);
      const std::size_t i = taken++;
      try {
        const Source::Job job = is_pipe_ ? std::move(jobs[i]) : next_job();
        lock.unlock();
        if (job) parts[i] = job();
      } catch (...) {
        failures[i] = std::current_exception();
      }
    });
    for (const auto& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
    context_.checkpoint();
    std::erase_if(parts, [](const Batch& part) { return part.columns.empty() && part.rows == 0; });
    return parts;
  }

  /// Null at the end of the file, and after a failure.
  Source::Job next_job() {
    if (std::exchange(ended_, true)) return nullptr;
    Source::Job job = source_->next(selection_.plan);
    ended_ = !job;
    return job;
  }

  void append(std::vector<Batch> parts, Batch& whole, std::size_t expected_rows) {
    context_.parallel_for(whole.columns.size(), [&](std::size_t i) {
      std::size_t rows = whole.rows;
      for (const Batch& part : parts) {
        whole.columns[i].append(part.columns[i], rows, expected_rows);
        rows += part.rows;
      }
    });
    for (Batch& part : parts) {
      for (SparseEntry entry : part.entries) {
        entry.row += whole.rows;
        if (interpreter_.means_missing(entry.value)) entry.value = NAN;
        whole.entries.push_back(entry);
      }
      whole.records.append(std::move(part.records));
      whole.rows += part.rows;
      for (const auto& [line, text] : part.notes) notes_.add(text, interpreter_.place(line), text);
    }
  }

  Rows interpret(Batch& batch) {
    const auto raw = [&](std::size_t request) {
      const std::size_t column = selection_.plan.requests[request].column;
      return RawColumn{header().columns[column].name, batch.columns[request], batch.rows};
    };
    Rows rows{batch.rows, {}, std::move(batch.records)};
    Dataset& data = rows.data;
    data.features = Table(features(batch));
    if (selection_.label) data.labels = interpreter_.labels(raw(*selection_.label), classes_);
    if (selection_.weight) {
      data.weights = interpreter_.measurements(raw(*selection_.weight), ColumnKind::kNumber, false);
    }
    if (selection_.verified) data.verified = interpreter_.marks(raw(*selection_.verified));
    if (selection_.group) data.groups = interpreter_.groups(raw(*selection_.group));
    if (selection_.time) {
      const RawColumn times = raw(*selection_.time);
      const bool dated = interpreter_.kind_of(times) == ColumnKind::kDate;
      data.times =
          interpreter_.measurements(times, dated ? ColumnKind::kDate : ColumnKind::kNumber, false);
    }
    if (selection_.id) {
      const RawColumn id = raw(*selection_.id);
      std::vector<std::string> texts;
      for (const Word& word : id.cells.words()) texts.emplace_back(word.text);
      data.ids = Column::categorical(id.name, id.cells.take_codes(id.rows), std::move(texts));
    }
    std::vector<Column> sources;
    for (const std::size_t request : selection_.sources)
      sources.push_back(source(raw(request), request));
    data.sources = Table(std::move(sources));
    return rows;
  }

  Column source(const RawColumn& raw, std::size_t request) {
    const bool is_group = column_of(request) == column_of(selection_.group);
    const ColumnKind kind = is_group ? ColumnKind::kCategory : interpreter_.kind_of(raw);
    if (kind == ColumnKind::kCategory) return interpreter_.categories(raw, {});
    const Column column = Column::numbers(raw.name, interpreter_.measurements(raw, kind, false));
    return kind == ColumnKind::kDate ? column.as_dates() : column;
  }

  std::vector<Column> features(Batch& batch) {
    if (header().format == Format::kLibsvm) return sparse_columns(batch, header(), wanted_);
    std::vector<Column> columns;
    for (std::size_t i = 0; i < selection_.features.size(); ++i) {
      context_.checkpoint();
      const SelectedFeature& feature = selection_.features[i];
      if (!feature.request) {
        columns.push_back(Column::sparse_view(feature.name, {}, {}, batch.rows));
      } else if (auto column =
                     convert(i, {feature.name, batch.columns[*feature.request], batch.rows})) {
        columns.push_back(std::move(*column));
      }
    }
    return columns;
  }

  /// None for a column that should not be learned from.
  std::optional<Column> convert(std::size_t position, const RawColumn& raw) {
    const SelectedFeature& feature = selection_.features[position];
    const ColumnKind kind = feature.kind ? *feature.kind : interpreter_.kind_of(raw);
    if (kind == ColumnKind::kCategory) return interpreter_.categories(raw, categories_[position]);
    std::vector<double> values = interpreter_.measurements(raw, kind, !feature.is_asked_for);
    if (!feature.is_asked_for && !is_worth_learning(feature, values)) return std::nullopt;
    const Column column = Column::numbers(raw.name, std::move(values));
    return kind == ColumnKind::kDate ? column.as_dates() : column;
  }

  bool is_worth_learning(const SelectedFeature& feature, const std::vector<double>& values) {
    const std::string subject = "column " + in_quotes(feature.name);
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) {
      if (!feature.name.empty()) notes_.add("empty", subject, "has no values, and is left out");
      return false;
    }
    if (names_an_identifier(feature.name) && are_serial_numbers(values)) {
      notes_.add("identifier", feature.name.empty() ? "the column without a name" : subject,
                 "is taken for an identifier and left out; --numeric keeps it");
      return false;
    }
    if (count_the_rows(values)) {
      notes_.add("counter", subject, "counts the rows; if it is no feature, give --ignore");
    }
    return true;
  }

  Runtime runtime_;
  Context context_;
  FileNotes notes_;
  Wanted wanted_;
  std::unique_ptr<Source> source_;
  Interpreter interpreter_;
  Selection selection_;
  Vocabulary classes_;
  /// One for each selected feature.
  std::vector<Vocabulary> categories_;
  bool is_pipe_;
  bool ended_ = false;
};

RowReader::RowReader(const std::string& path, Wanted wanted, const ReadOptions& options,
                     Console& console)
    : file_(path == "-" ? "standard input" : path), console_(&console) {
  reading_ = naming_file(file_, [&] {
    return std::make_unique<Reading>(path, file_, std::move(wanted), options, console);
  });
}

RowReader::~RowReader() = default;

Rows RowReader::all() {
  Rows rows = naming_file(file_, [&] { return reading_->read(true); });
  if (rows.count == 0) throw InputError(file_ + ": there are no rows");
  std::string line = concat(file_, ": ", counted(rows.count, "row"), " of ", describe(header()));
  if (const Labels& labels = rows.data.labels; label_column()) {
    line += concat("; ", counted(labels.classes.size(), "class"), " in ", in_quotes(labels.name));
  }
  console_->inform(line + describe(rows.data.features));
  return rows;
}

Rows RowReader::next() {
  return naming_file(file_, [&] { return reading_->read(false); });
}

const Header& RowReader::header() const { return reading_->header(); }

std::optional<std::size_t> RowReader::label_column() const {
  return reading_->column_of(reading_->selection().label);
}

std::optional<std::size_t> RowReader::id_column() const {
  return reading_->column_of(reading_->selection().id);
}

TextMap<std::size_t> RowReader::feature_columns() const {
  TextMap<std::size_t> columns;
  for (const SelectedFeature& feature : reading_->selection().features) {
    if (const auto column = reading_->column_of(feature.request)) columns[feature.name] = *column;
  }
  return columns;
}

}  // namespace sturdyboost::cli

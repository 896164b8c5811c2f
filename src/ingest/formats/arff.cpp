// Weka's Attribute-Relation File Format, with dense or sparse rows.

#include "ingest/formats/formats.hpp"
#include "ingest/formats/text_source.hpp"
#include "ingest/text/dates.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <deque>

namespace sturdyboost {
namespace {

constexpr std::size_t kCellsInBlock = std::size_t{1} << 18;

/// Takes one line apart.
class ArffLine {
 public:
  /// `unescaped` keeps the values that cannot be views of the line.
  ArffLine(std::string_view text, std::size_t line, std::deque<std::string>& unescaped)
      : rest_(trimmed(text)), line_(line), unescaped_(&unescaped) {}

  [[nodiscard]] bool at_end() const { return rest_.empty() || rest_.front() == '%'; }
  [[nodiscard]] bool at(char mark) const { return rest_.starts_with(mark); }

  bool take(char mark) {
    if (!at(mark)) return false;
    advance(1);
    return true;
  }

  /// A keyword, name or index.
  std::string_view word() { return token(" \t{"); }

  /// A value in a list, where only a comma or a tab ends it. A bare "?" is empty.
  std::string_view value(bool in_braces) {
    const bool bare = !at('\'') && !at('"');
    const std::string_view text = token(in_braces ? ",\t}" : ",\t");
    take(',');
    return bare && text == "?" ? std::string_view() : text;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// The last word or value, quotes and all.
  [[nodiscard]] std::string_view as_written() const { return as_written_; }

  [[noreturn]] void refuse(std::string_view problem) const { refuse_line(line_, problem); }

 private:
  void advance(std::size_t bytes) { rest_ = trimmed(rest_.substr(bytes)); }

  void take_token(std::size_t bytes) {
    as_written_ = trimmed(rest_.substr(0, bytes));
    advance(bytes);
  }

  std::string_view token(std::string_view ends) {
    if (at('\'') || at('"')) return quoted();
    std::size_t size = 0;
    const auto is_end = [&](char c) {
      return std::ranges::find(ends, c) != ends.end() || (c == '%' && starts_comment(size));
    };
    if (!at_end()) {
      while (size < rest_.size() && !is_end(rest_[size])) ++size;
    }
    take_token(size);
    return as_written_;
  }

  /// As Weka has it, unless the value goes on as a list does: "50%,".
  [[nodiscard]] bool starts_comment(std::size_t at) const {
    const std::string_view after = trimmed(rest_.substr(at + 1));
    const bool ends_share =
        rest_[at - 1] >= '0' && rest_[at - 1] <= '9' &&
        (after.empty() || after[0] == ',' || after[0] == '}' || after[0] == '-');
    return !ends_share;
  }

  std::string_view quoted() {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) refuse("opens a quote that is never closed");
    const std::string_view text = rest_.substr(1, end - 1);
    take_token(end + 1);
    if (text.find('\\') == std::string_view::npos) return trimmed(text);
    std::string& plain = unescaped_->emplace_back();
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool escaped = text[i] == '\\';
      const char c = text[escaped ? ++i : i];
      const std::size_t control = escaped ? std::string_view("nrt").find(c) : 3;
      plain += control < 3 ? "\n\r\t"[control] : c;
    }
    return trimmed(plain);
  }

  std::string_view rest_;
  std::string_view as_written_;
  std::size_t line_;
  std::deque<std::string>* unescaped_;
};

struct Attribute {
  /// The values that a nominal attribute declares, sorted.
  std::vector<std::string> values;
  /// What a sparse row means by leaving it out.
  std::string zero;
};

class ArffSource final : public TextSource {
 public:
  explicit ArffSource(TextReader text) : TextSource(std::move(text)) {
    header_.format = FileFormat::kArff;
    for (bool at_data = false; !at_data;) {
      const std::string_view lines = text_.peek(1);
      if (lines.empty()) throw InputError("the ARFF file has no @data line");
      std::string_view rest = lines;
      std::deque<std::string> unescaped;
      for (std::size_t line = text_.line(); !rest.empty() && !at_data; ++line) {
        at_data = declare(ArffLine(take_line(rest), line, unescaped));
      }
      text_.take(lines.size() - rest.size());
    }
    if (attributes_.empty()) throw InputError("the ARFF file has no @attribute line");
    expect_rows();
  }

  Job next(const ReadPlan& plan) override {
    TextBlock block = text_.take_lines(1 + kCellsInBlock / attributes_.size());
    if (block.text.empty()) return nullptr;
    return [this, &plan, block = std::move(block)] { return parse(block, plan); };
  }

 private:
  /// Takes in one line of the header. True for the last.
  bool declare(ArffLine line) {
    if (line.at_end()) return false;
    const std::string_view keyword = line.word();
    if (equals_in_any_case(keyword, "@data")) return true;
    if (equals_in_any_case(keyword, "@relation")) return false;
    if (!equals_in_any_case(keyword, "@attribute")) {
      line.refuse(fmt::format("begins with {}, not @attribute or @data", in_quotes(keyword)));
    }
    check_width(attributes_.size() + 1);
    FileColumn& column = header_.columns.emplace_back(FileColumn{tidied(line.word())});
    Attribute& attribute = attributes_.emplace_back();
    column.kind = line.take('{') ? declare_values(line, attribute) : declared_kind(line);
    if (column.kind == ColumnKind::kNumber) attribute.zero = "0";
    if (column.kind == ColumnKind::kDate && !line.at_end()) {
      const std::string_view declared = line.value(false);
      const auto pattern = from_java_pattern(declared);
      if (!pattern) line.refuse("declares a date format that is not read: " + in_quotes(declared));
      column.date_pattern = *pattern;
    }
    return false;
  }

  static ColumnKind declare_values(ArffLine& line, Attribute& attribute) {
    while (!line.take('}')) {
      if (line.at_end()) line.refuse("has a list of values that no '}' closes");
      attribute.values.emplace_back(line.value(true));
    }
    if (!attribute.values.empty()) attribute.zero = attribute.values[0];
    std::ranges::sort(attribute.values);
    return ColumnKind::kCategory;
  }

  static ColumnKind declared_kind(ArffLine& line) {
    const std::string_view type = line.word();
    const auto is = [&](std::string_view name) { return equals_in_any_case(type, name); };
    if (is("numeric") || is("real") || is("integer")) return ColumnKind::kNumber;
    if (is("string")) return ColumnKind::kCategory;
    if (is("date")) return ColumnKind::kDate;
    line.refuse(
        fmt::format("has the type {}, not numeric, string, date or a list of values in braces",
                    in_quotes(type)));
  }

  [[nodiscard]] RowBatch parse(const TextBlock& block, const ReadPlan& plan) const {
    const std::size_t width = attributes_.size();
    CellGrid grid;
    grid.cells.reserve(block.lines * width);
    std::deque<std::string> unescaped;
    std::string_view rest = block.text;
    for (std::size_t number = block.first_line; !rest.empty(); ++number) {
      ArffLine line(take_line(rest), number, unescaped);
      if (line.at_end()) continue;
      grid.lines.push_back(number);
      grid.cells.resize(grid.cells.size() + width);
      const auto row = std::span(grid.cells).last(width);
      line.take('{') ? read_sparse(line, row) : read_dense(line, row);
      line.take(',');
      if (line.at('{')) line.refuse("gives its row a weight; put weights in a column of their own");
      if (!line.at_end()) line.refuse("has more values than there are attributes");
      for (std::size_t column = 0; column < width; ++column) check_value(line, column, row[column]);
    }
    return to_batch(grid, width, plan);
  }

  static void read_dense(ArffLine& line, std::span<std::string_view> row) {
    for (std::string_view& cell : row) {
      if (line.at_end()) line.refuse("has fewer values than there are attributes");
      cell = line.value(false);
    }
  }

  void read_sparse(ArffLine& line, std::span<std::string_view> row) const {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = attributes_[i].zero;
    for (std::size_t least = 0; !line.take('}');) {
      if (line.at_end()) line.refuse("has a list of values that no '}' closes");
      const std::string_view text = line.word();
      const auto index = parse_index(text);
      if (!index || *index < least || *index >= row.size()) {
        line.refuse(fmt::format("has {} for an index; they ascend from 0 to {}", in_quotes(text),
                                row.size() - 1));
      }
      row[*index] = line.value(true);
      least = *index + 1;
    }
  }

  void check_value(const ArffLine& line, std::size_t column, std::string_view value) const {
    const auto& declared = attributes_[column].values;
    if (declared.empty() || value.empty()) return;
    if (std::ranges::binary_search(declared, value, std::less<>())) return;
    line.refuse(fmt::format("has {}, which the attribute {} does not declare", in_quotes(value),
                            in_quotes(header_.columns[column].name)));
  }

  [[nodiscard]] Replacement replacement(std::string_view text, std::size_t column,
                                        const std::string& value) const override {
    std::deque<std::string> unescaped;
    ArffLine line(take_line(text), 0, unescaped);
    if (!line.take('{')) {
      for (std::size_t i = 0; i <= column; ++i) line.value(false);
      return {line.as_written(), spelled(value, line.as_written())};
    }
    // A sparse row may leave the cell out, and then gains an entry.
    for (bool is_first = true;; is_first = false) {
      const std::string_view place = line.rest().substr(0, 0);
      const std::string entry = fmt::format("{} {}", column, spelled(value, ""));
      if (line.at('}')) return {place, is_first ? entry : "," + entry};
      const std::size_t index = parse_index(line.word()).value_or(0);
      if (index > column) return {place, entry + ","};
      line.value(true);
      if (index == column) return {line.as_written(), spelled(value, line.as_written())};
    }
  }

  /// In quotes if it needs them, or if the value that it replaces had them.
  static std::string spelled(const std::string& value, std::string_view like) {
    const bool had_quotes = like.starts_with('\'') || like.starts_with('"');
    const bool is_bare = value != "?" && value.find_first_of(" \t\n,'\"{}%\\") == std::string::npos;
    if (is_bare && !had_quotes) return value;
    std::string text(1, had_quotes ? like[0] : '\'');
    for (const char c : value) {
      if (c == text[0] || c == '\\' || c == '\n') text += '\\';
      text += c == '\n' ? 'n' : c;
    }
    return text + text[0];
  }

  std::vector<Attribute> attributes_;
};

}  // namespace

bool looks_like_arff(std::string_view text) {
  constexpr std::string_view kKeyword = "@relation";
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.front() == '%') continue;
    return equals_in_any_case(line.substr(0, kKeyword.size()), kKeyword);
  }
  return false;
}

std::unique_ptr<TableSource> open_arff(TextReader text) {
  return std::make_unique<ArffSource>(std::move(text));
}

}  // namespace sturdyboost

// LIBSVM's lines of `label index:value ...`. As a table they have two columns, the label and the
// text of the rest; the features come as sparse entries.

#include "ingest/formats/formats.hpp"
#include "ingest/formats/text_source.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <cstdint>

namespace sturdyboost {
namespace {

constexpr auto kNone = std::string_view::npos;

std::string_view take_token(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == ' ' || c == '\t'; });
  const std::string_view token(text.begin(), end);
  text = trimmed(text.substr(token.size()));
  return token;
}

std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, line.find('#')));
}

/// Empty for a row that starts with its features.
std::string_view take_label(std::string_view& line) {
  std::string_view rest = line;
  return take_token(rest).find(':') == kNone ? take_token(line) : std::string_view();
}

std::optional<std::pair<std::size_t, double>> parse_entry(std::string_view token) {
  const std::size_t colon = token.find(':');
  if (colon == kNone) return std::nullopt;
  const auto index = parse_index(token.substr(0, colon));
  std::string_view text = token.substr(colon + 1);
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto value = parse_plain_number(text);
  if (!index || !value) return std::nullopt;
  return std::pair(*index, *value);
}

void read_entries(std::string_view text, std::size_t line, std::int32_t row,
                  std::vector<SparseEntry>& entries) {
  const std::size_t first = entries.size();
  if (text.starts_with("qid:")) take_token(text);
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    const auto entry = parse_entry(token);
    if (!entry)
      refuse_line(line, fmt::format("has {} where index:number belongs", in_quotes(token)));
    if (entry->first > limits::kColumns) {
      refuse_line(line, fmt::format("has the index {}, past the limit of {} columns", entry->first,
                                    with_commas(limits::kColumns)));
    }
    entries.push_back({row, static_cast<std::int32_t>(entry->first), entry->second});
  }
  const auto own = std::span(entries).subspan(first);
  if (!std::ranges::is_sorted(own, {}, &SparseEntry::index)) {
    std::ranges::sort(own, {}, &SparseEntry::index);
  }
  const auto twice = std::ranges::adjacent_find(own, {}, &SparseEntry::index);
  if (twice != own.end()) {
    refuse_line(line, fmt::format("has the index {} twice", twice->index));
  }
}

class LibsvmSource final : public TextSource {
 public:
  explicit LibsvmSource(TextReader text) : TextSource(std::move(text)) {
    header_.format = FileFormat::kLibsvm;
    header_.columns = {{"label"}, {"features"}};
    header_.named = false;
    header_.separator = ' ';
    for (std::string_view start = text_.peek(1); !start.empty();) {
      for (std::string_view line = without_comment(take_line(start)); !line.empty();) {
        const auto entry = parse_entry(take_token(line));
        if (!entry) continue;
        header_.least_index = std::min(header_.least_index, entry->first);
        header_.greatest_index = std::max(header_.greatest_index, entry->first);
      }
    }
    expect_rows();
  }

  Job next(const ReadPlan& plan) override {
    TextBlock block = text_.take_lines(SIZE_MAX);
    if (block.text.empty()) return nullptr;
    return [this, &plan, block = std::move(block)] { return parse(block, plan); };
  }

 private:
  [[nodiscard]] RowBatch parse(const TextBlock& block, const ReadPlan& plan) const {
    CellGrid grid;
    std::vector<SparseEntry> entries;
    std::string_view rest = block.text;
    for (std::size_t number = block.first_line; !rest.empty(); ++number) {
      std::string_view line = trimmed(take_line(rest));
      if (without_comment(line).empty()) continue;
      grid.cells.push_back(without_comment(take_label(line)));
      grid.cells.push_back(line);
      read_entries(without_comment(line), number, std::ssize(grid.lines), entries);
      grid.lines.push_back(number);
    }
    RowBatch batch = to_batch(grid, 2, plan);
    batch.entries = std::move(entries);
    return batch;
  }

  [[nodiscard]] Replacement replacement(std::string_view text, std::size_t /*column*/,
                                        const std::string& value) const override {
    std::string_view line = without_comment(take_line(text));
    return {take_token(line), value};
  }
};

}  // namespace

bool looks_like_libsvm(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = without_comment(take_line(text));
    const std::string_view label = take_label(line);
    if (!label.empty() && !parse_number(label, DecimalMark::kPoint)) return false;
    if (line.starts_with("qid:")) return true;
    if (!line.empty()) return parse_entry(take_token(line)).has_value();
  }
  return false;
}

std::unique_ptr<TableSource> open_libsvm(TextReader text) {
  return std::make_unique<LibsvmSource>(std::move(text));
}

}  // namespace sturdyboost

#include "report/output/csv_writer.hpp"

#include "ingest/text/spelling.hpp"
#include "support/context.hpp"
#include "support/wording.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sturdyboost {

CsvWriter& CsvWriter::text(std::string_view cell) {
  // A spreadsheet may split at semicolons or tabs, whatever the separator is.
  const bool quoted = std::ranges::any_of(cell, [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
  });
  if (quoted) rows_ += '"';
  if (reads_as_formula(cell)) rows_ += '\'';
  if (quoted) {
    for (const char c : cell) rows_.append(c == '"' ? 2 : 1, c);
    rows_ += '"';
  } else {
    rows_ += cell;
  }
  rows_ += ',';
  return *this;
}

CsvWriter& CsvWriter::number(double value) {
  std::array<char, 32> digits;
  if (std::abs(value) < 1e15 && value == std::trunc(value)) {
    rows_ += fmt::format_int(static_cast<std::int64_t>(value)).c_str();
  } else if (!std::isnan(value)) {
    rows_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
  rows_ += ',';
  return *this;
}

void CsvWriter::end_row() {
  if (rows_.ends_with(',')) rows_.pop_back();
  rows_ += '\n';
  if (output_ == nullptr) return;
  output_->write(rows_);
  rows_.clear();
}

std::vector<std::string> headings_beside(std::set<std::string> taken,
                                         std::vector<std::string> own) {
  for (std::string& name : own) {
    while (!name.empty() && !taken.insert(name).second) name.insert(0, "data_");
  }
  return own;
}

void write_rows(Output& output, std::size_t count, int threads,
                const std::function<void(std::size_t, CsvWriter&)>& write_row) {
  constexpr std::size_t kRowsInPart = 512;
  const Context context({.threads = threads});
  std::vector<std::string> parts(32);
  for (std::size_t first = 0; first < count; first += parts.size() * kRowsInPart) {
    context.parallel_for(parts.size(), [&](std::size_t part) {
      CsvWriter csv;
      const std::size_t begin = first + part * kRowsInPart;
      for (std::size_t row = begin; row < std::min(begin + kRowsInPart, count); ++row) {
        write_row(row, csv);
      }
      parts[part] = csv.take();
    });
    for (const std::string& part : parts) output.write(part);
  }
}

}  // namespace sturdyboost

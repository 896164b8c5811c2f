#include "ingest/formats/csv_layout.hpp"

#include "ingest/column_names.hpp"
#include "ingest/missing_words.hpp"
#include "ingest/text/dates.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text_reader.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace sturdyboost {
namespace {

std::size_t filled_cells(const SampleRow& row) {
  return row.cells.size() - std::ranges::count(row.cells, std::string_view());
}

bool is_typed(const std::string& cell) {
  return is_number(cell) || parse_boolean(cell) || is_date(cell) || parse_clock(cell);
}

/// 0, 1, 2, ... is how pandas heads columns that have no names.
bool counts_from_zero(const SampleRow& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i)) return false;
  }
  return row.cells.size() > 1;
}

enum class Role : std::uint8_t { kData, kProbablyNames, kNames };

class LayoutFinder {
 public:
  LayoutFinder(std::span<const SampleRow> sample, const ReadOptions& options,
               std::span<const std::string> expected_names)
      : sample_(sample),
        options_(options),
        missing_(options.missing, options.not_missing),
        width_(usual_width(sample).first) {
    for (const std::string& name : expected_names) expected_.insert(name_key(name));
    for (std::size_t column = 0; column < width_; ++column) {
      used_columns_ += std::ranges::any_of(sample, [&](const SampleRow& row) {
        return row.cells.size() == width_ && !row.cells[column].empty();
      });
    }
  }

  [[nodiscard]] CsvLayout find(TableHeader header) const {
    const std::size_t top = options_.skip ? 0 : find_top();
    const std::string top_place = header.place(sample_[top].line);
    header.named = !options_.no_header && (options_.header || role_of(top) != Role::kData);
    if (!header.named && !options_.no_header && counts_from_zero(sample_[top])) {
      throw InputError(top_place + " could be data or column names; give --no-header or --header");
    }
    if (top > 0) {
      header.notes.push_back(fmt::format("the table starts on {}, below {}; if not, give --skip",
                                         top_place, in_quotes(sample_[0].cells[0])));
    }
    if (!header.named && !options_.no_header) {
      header.notes.push_back(top_place +
                             " looks like data, so the columns are named 1, 2, ...; if it holds "
                             "their names, give --header");
    }
    header.columns.resize(width_);
    for (std::size_t i = 0; i < width_; ++i) header.columns[i].name = std::to_string(i + 1);
    std::vector<std::vector<std::string>> headings;
    if (header.named) {
      name_columns(top, header);
      headings.push_back(sample_[top].cells);
    }
    if (header.named && holds_units(top + 1)) {
      header.notes.push_back(header.place(sample_[top + 1].line) +
                             " is taken for the columns' units, and is left out");
      headings.push_back(sample_[top + 1].cells);
    }
    const std::size_t first_row = top + headings.size();
    survey_numbers(first_row, header);
    return {std::move(header), first_row, std::move(headings)};
  }

 private:
  /// A column's values from `first_row` on, without those that are missing.
  [[nodiscard]] std::vector<const std::string*> values(std::size_t column,
                                                       std::size_t first_row) const {
    std::vector<const std::string*> found;
    for (const SampleRow& row : sample_.subspan(first_row)) {
      if (row.cells.size() != width_ || missing_.among_text(row.cells[column])) continue;
      // Files that were joined repeat their header.
      if (first_row > 0 && row.cells == sample_[first_row - 1].cells) continue;
      found.push_back(&row.cells[column]);
    }
    return found;
  }

  [[nodiscard]] std::size_t find_top() const {
    const std::size_t top = first_below_titles();
    // Between spaces, a title may have as many words as the table has columns.
    const bool is_next = !options_.no_header && holds_units(top + 1) &&
                         has_expected_name(top + 1) && !has_expected_name(top);
    return is_next ? top + 1 : top;
  }

  [[nodiscard]] bool has_expected_name(std::size_t row) const {
    return std::ranges::any_of(sample_[row].cells, [&](const std::string& cell) {
      return expected_.contains(name_key(cell));
    });
  }

  [[nodiscard]] std::size_t first_below_titles() const {
    const auto full = std::ranges::find_if(sample_, [&](const SampleRow& row) {
      return row.cells.size() >= width_ && filled_cells(row) == used_columns_;
    });
    const std::size_t first_full = full - sample_.begin();
    const bool may_be_names = full != sample_.end() && first_full > 0 && !options_.no_header;
    if (may_be_names && role_of(first_full) == Role::kNames) return first_full;
    std::size_t top = 0;
    while (top + 1 < sample_.size() && is_title(sample_[top])) ++top;
    return top;
  }

  [[nodiscard]] bool is_title(const SampleRow& row) const {
    const std::string& first = row.cells[0];
    if (row.cells.size() != width_) {
      return first.starts_with('#') || 2 * filled_cells(row) <= width_;
    }
    return used_columns_ > 1 && filled_cells(row) == 1 && !first.empty() && !is_typed(first);
  }

  /// Each cell votes, by whether it is like those below it.
  [[nodiscard]] Role role_of(std::size_t row) const {
    const auto& cells = sample_[row].cells;
    std::size_t like_data = 0;
    std::size_t over_numbers = 0;
    std::size_t over_categories = 0;
    for (std::size_t column = 0; column < std::min(cells.size(), width_); ++column) {
      const std::string& cell = cells[column];
      if (missing_.among_text(cell)) continue;
      const auto below = values(column, row + 1);
      if (is_like_data(cell, below)) {
        ++like_data;
      } else if (expected_.contains(name_key(cell))) {
        return Role::kNames;
      } else if (are_mostly_typed(below)) {
        ++over_numbers;
      } else {
        over_categories += 2 * count_distinct(below) <= below.size();
      }
    }
    if (over_numbers > like_data) return Role::kNames;
    const bool unlike_data = like_data == 0 || over_numbers + over_categories > like_data;
    return unlike_data ? Role::kProbablyNames : Role::kData;
  }

  static std::size_t count_distinct(const std::vector<const std::string*>& cells) {
    std::unordered_set<std::string_view> distinct;
    for (const std::string* cell : cells) distinct.insert(*cell);
    return distinct.size();
  }

  void name_columns(std::size_t top, TableHeader& header) const {
    std::vector<std::string> names = sample_[top].cells;
    while (names.size() > width_ && names.back().empty()) names.pop_back();
    if (names.size() + 1 == width_ && values(width_ - 1, top + 1).empty()) names.emplace_back();
    if (names.size() + 1 == width_ && holds_row_names(values(0, top + 1))) {
      names.emplace(names.begin());
    }
    if (names.size() != width_) {
      refuse_line(
          sample_[top].line,
          fmt::format(
              "names {}, but the rows below have {}; mend the file, or give --skip or --separator",
              counted(names.size(), "column"), counted(width_, "cell")));
    }
    for (std::size_t i = 0; i < width_; ++i) header.columns[i].name = tidied(names[i]);
  }

  /// R and pandas write no heading over their row names.
  static bool holds_row_names(const std::vector<const std::string*>& cells) {
    if (cells.size() <= 2) return false;
    const std::size_t first = *cells[0] == "0" ? 0 : 1;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (is_typed(*cells[i]) && *cells[i] != std::to_string(first + i)) return false;
    }
    return count_distinct(cells) == cells.size();
  }

  /// Words over the columns of numbers and nothing that is like the rows below, or only dashes.
  [[nodiscard]] bool holds_units(std::size_t row) const {
    if (row + 2 >= sample_.size() || sample_[row].cells.size() > width_) return false;
    const auto& cells = sample_[row].cells;
    const std::size_t dashes = std::ranges::count(cells, "-");
    if (width_ > 1 && dashes > 0 && dashes == filled_cells(sample_[row])) return true;
    std::size_t units = 0;
    std::size_t others = 0;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string& cell = cells[column];
      if (missing_.among_numbers(cell)) continue;
      const auto below = values(column, row + 1);
      if (is_like_data(cell, below)) return false;
      ++(are_mostly_typed(below) ? units : others);
    }
    // One word in a row that is otherwise filled is a slip in the first row of data.
    return units > 1 || (units == 1 && width_ > 1 && others == 0);
  }

  static bool is_like_data(const std::string& cell, const std::vector<const std::string*>& below) {
    return is_typed(cell) || std::ranges::any_of(below, [&](auto* one) { return *one == cell; });
  }

  static bool are_mostly_typed(const std::vector<const std::string*>& cells) {
    return 2 * std::ranges::count_if(cells, [](auto* cell) { return is_typed(*cell); }) >
           std::ssize(cells);
  }

  /// Finds the columns of numbers, whose cells vote on the decimal mark.
  void survey_numbers(std::size_t first_row, TableHeader& header) const {
    DecimalVote all;
    for (std::size_t column = 0; column < width_; ++column) {
      const auto cells = values(column, first_row);
      DecimalVote vote;
      std::size_t numbers = 0;
      bool may_be_codes = false;
      for (const std::string* cell : cells) {
        numbers += vote.add(*cell) ? 1 : 0;
        may_be_codes |= has_leading_zero(*cell);
      }
      header.columns[column].starts_with_numbers =
          numbers > 0 && numbers == cells.size() && !may_be_codes;
      if (2 * numbers > cells.size()) all.add(vote);
    }
    header.decimal_mark = all.winner();
    if (options_.decimal.empty()) return;
    header.decimal_mark = options_.decimal == "point" ? DecimalMark::kPoint : DecimalMark::kComma;
  }

  std::span<const SampleRow> sample_;
  const ReadOptions& options_;
  MissingWords missing_;
  std::size_t width_;
  /// Those with a value in some row.
  std::size_t used_columns_ = 0;
  std::unordered_set<std::string> expected_;
};

}  // namespace

std::pair<std::size_t, std::size_t> usual_width(std::span<const SampleRow> sample) {
  // Titles are narrow, so a tie goes to the wider.
  std::map<std::size_t, std::size_t, std::greater<>> rows_by_width;
  for (const SampleRow& row : sample) ++rows_by_width[row.cells.size()];
  if (sample.empty()) return {0, 0};
  return *std::ranges::max_element(rows_by_width, {}, [](auto entry) { return entry.second; });
}

CsvLayout find_layout(std::span<const SampleRow> sample, TableHeader header,
                      const Opening& opening) {
  if (sample.empty()) throw InputError("the file is empty");
  return LayoutFinder(sample, opening.options, opening.expected_names).find(std::move(header));
}

}  // namespace sturdyboost

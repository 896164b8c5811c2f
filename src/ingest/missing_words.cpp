#include "ingest/missing_words.hpp"

#include "ingest/text/spelling.hpp"

#include <algorithm>
#include <array>

namespace sturdyboost {
namespace {

using namespace std::string_view_literals;

/// What pandas, R and databases write for a null, and read back as one.
constexpr std::array kNullWords = {"NA"sv,   "N/A"sv,  "n/a"sv,  "#N/A"sv, "#NA"sv,
                                   "<NA>"sv, "NaN"sv,  "-NaN"sv, "nan"sv,  "-nan"sv,
                                   "NULL"sv, "null"sv, "None"sv};
/// Those readers leave these as text, so a table with nulls may hold them too.
constexpr std::array kOtherMarks = {"?"sv, "NaT"sv, "\\N"sv};

bool is_listed(const auto& words, std::string_view cell) {
  return std::ranges::find(words, cell) != words.end();
}

}  // namespace

bool MissingWords::among_text(std::string_view cell) const {
  if (cell.empty()) return true;
  if (is_listed(removed_, cell)) return false;
  return is_listed(added_, cell) || is_listed(kOtherMarks, cell) ||
         (!has_nulls_ && is_listed(kNullWords, cell));
}

bool MissingWords::among_numbers(std::string_view cell) const {
  if (among_text(cell)) return true;
  const auto is_like = [&](std::string_view word) { return equals_in_any_case(cell, word); };
  return !is_listed(removed_, cell) && (cell == "-" || std::ranges::any_of(kNullWords, is_like));
}

}  // namespace sturdyboost

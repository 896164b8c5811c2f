#include "ingest/column_kind.hpp"

#include "ingest/prose.hpp"
#include "ingest/text/dates.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"

#include <algorithm>
#include <optional>

namespace sturdyboost {
namespace {

/// More distinct values than this are a measurement, not codes.
constexpr std::size_t kManyValues = 20;
constexpr std::size_t kFewCodes = 10;
constexpr std::size_t kMostPlaceholders = 3;

/// Some of a column's words.
struct WordTally {
  std::size_t rows = 0;
  std::size_t distinct = 0;
  /// The first few.
  std::vector<const Word*> examples;

  void add(const Word& word) {
    rows += word.rows;
    if (distinct++ < kMostPlaceholders) examples.push_back(&word);
  }
};

struct WordCensus {
  WordTally all, booleans, numbers, not_numbers, dates, not_dates, with_units, digits;
  bool has_leading_zero = false;
  bool has_one_width = true;
  const Word* commonest = nullptr;
  bool has_missing_word = false;
  /// A word such as "-" or "none", which is missing only among numbers and dates.
  bool has_loose_missing_word = false;
};

/// "3.5 kg", but not "35-C".
bool has_unit(std::string_view text) {
  const std::size_t digits_end = text.find_last_of("0123456789") + 1;
  const std::string_view unit = text.substr(digits_end);
  return unit.size() < 8 && unit.find_first_of("-_") != 0 && is_number(text.substr(0, digits_end));
}

WordCensus take_census(std::span<const Word> words, const MissingWords& missing) {
  // A column of a million different names shows its kind long before the last.
  constexpr std::size_t kWordsExamined = 20'000;
  constexpr std::size_t kSentencesExamined = 200;
  std::size_t sentences = 0;
  WordCensus census;
  for (const Word& word : words) {
    const std::string text = tidied(word.text);
    if (missing.among_numbers(text)) {
      census.has_missing_word |= !text.empty();
      census.has_loose_missing_word |= !missing.among_text(text);
      continue;
    }
    if (std::ranges::count(text, ' ') > 3 && !is_date(text)) ++sentences;
    if (census.all.distinct == kWordsExamined || sentences > kSentencesExamined) break;
    census.all.add(word);
    if (parse_boolean(text)) census.booleans.add(word);
    if (is_digits(text)) census.digits.add(word);
    census.has_leading_zero |= has_leading_zero(text);
    census.has_one_width &= word.text.size() == census.all.examples[0]->text.size();
    if (!census.commonest || word.rows > census.commonest->rows) census.commonest = &word;
    const bool numeric = is_number(text) || parse_clock(text);
    (numeric ? census.numbers : census.not_numbers).add(word);
    (!numeric && is_date(text) ? census.dates : census.not_dates).add(word);
    if (!numeric && has_unit(text)) census.with_units.add(word);
  }
  return census;
}

/// "00501" is a code among others of its width. But old exports pad amounts too, which show
/// themselves by being zero far more often than anything else, and otherwise seldom the same.
bool are_padded_codes(const WordCensus& census) {
  const bool are_amounts =
      census.commonest->text.find_first_not_of('0') == std::string_view::npos &&
      census.commonest->rows * census.all.distinct > 2 * census.all.rows &&
      census.all.rows < 5 * census.all.distinct;
  return census.has_leading_zero && census.has_one_width && !are_amounts;
}

/// The column is of this kind if the `others` are slips or placeholders among the `typed` words,
/// rather than categories beside them.
std::optional<KindFound> as_kind(ColumnKind kind, const WordTally& typed, const WordTally& others,
                                 const ColumnVoice& voice) {
  if (others.rows == 0) return KindFound{kind};
  const bool few = 20 * others.rows <= typed.rows || (others.rows <= 2 && others.rows < typed.rows);
  if (few && typed.distinct > kFewCodes) return KindFound{kind};
  if (typed.distinct <= kManyValues || others.distinct > kMostPlaceholders) return std::nullopt;
  KindFound found{kind};
  for (const Word* word : others.examples) found.placeholders.push_back(tidied(word->text));
  voice.note(
      "placeholder",
      fmt::format("{} among its {}; {} {} as missing", voice.has(*others.examples[0]),
                  kind == ColumnKind::kDate ? "dates" : "numbers", quoted_list(found.placeholders),
                  others.distinct == 1 ? "counts" : "count"));
  return found;
}

void note_why_categories(const WordCensus& census, const ColumnVoice& voice) {
  const std::size_t rows = census.all.rows;
  if (2 * census.numbers.rows >= rows) {
    voice.note("mixed", fmt::format("is mostly numbers but {}, so it is read as categories",
                                    voice.has(*census.not_numbers.examples[0])));
  } else if (2 * census.dates.rows >= rows) {
    voice.note("mixed", fmt::format("is mostly dates but {}, so it is read as categories",
                                    voice.has(*census.not_dates.examples[0])));
  } else if (census.with_units.distinct > kManyValues && 2 * census.with_units.rows > rows) {
    voice.note("units", fmt::format("{}, so it is read as categories; for numbers, take the unit "
                                    "out of the cells",
                                    voice.has(*census.with_units.examples[0])));
  }
}

}  // namespace

KindFound find_kind(std::span<const Word> words, bool is_stored_as_text,
                    const MissingWords& missing, const ColumnVoice& voice) {
  const WordCensus census = take_census(words, missing);
  if (census.all.rows == 0 && census.has_loose_missing_word) return {ColumnKind::kCategory};
  if (census.booleans.rows == census.all.rows) return {ColumnKind::kNumber};
  if (census.digits.rows == census.all.rows) {
    // A word such as "?" is reason enough for a reader to have left numbers as text.
    if (is_stored_as_text && !census.has_missing_word) return {ColumnKind::kCategory};
    if (!are_padded_codes(census)) return {ColumnKind::kNumber};
    if (!is_stored_as_text) {
      voice.note("codes",
                 "has leading zeros, so it is read as categories; --numeric overrules that");
    }
    return {ColumnKind::kCategory};
  }
  if (auto found = as_kind(ColumnKind::kNumber, census.numbers, census.not_numbers, voice)) {
    return *found;
  }
  if (auto found = as_kind(ColumnKind::kDate, census.dates, census.not_dates, voice)) return *found;
  if (is_prose(words)) return {ColumnKind::kText};
  note_why_categories(census, voice);
  return {ColumnKind::kCategory};
}

}  // namespace sturdyboost

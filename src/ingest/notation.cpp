#include "ingest/notation.hpp"

#include "ingest/text/numbers.hpp"
#include "ingest/text/spelling.hpp"

namespace sturdyboost {

NumberNotation::NumberNotation(const TableSetting& table, std::optional<DecimalMark> trained)
    : trained_(trained), shown_(table.header.decimal_mark), separator_(table.header.separator) {
  if (!table.options.decimal.empty()) {
    given_ = table.options.decimal == "comma" ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  const FileFormat format = table.header.format;
  if (format == FileFormat::kArff || format == FileFormat::kLibsvm) given_ = DecimalMark::kPoint;
  // A workbook stores its numbers with points, whatever it shows.
  has_stored_points_ = format == FileFormat::kWorkbook;
}

void NumberNotation::survey(std::span<const Word> words) {
  if (shown_) return;
  DecimalVote vote;
  for (const Word& word : words) vote.add(trimmed(word.text));
  shown_ = vote.winner();
}

std::optional<DecimalMark> NumberNotation::safe_mark() const {
  if (has_stored_points_) return DecimalMark::kPoint;
  if (trained_ && shown_ && trained_ != shown_) return given_;
  return decided();
}

std::optional<DecimalMark> NumberNotation::decided() const {
  if (given_) return given_;
  if (trained_) return trained_;
  if (shown_) return shown_;
  return separator_ == ',' || assumed_point_ ? std::optional(DecimalMark::kPoint) : std::nullopt;
}

std::optional<double> NumberNotation::read(const Word& word, const std::string& text,
                                           const ColumnVoice& voice) {
  if (const auto boolean = parse_boolean(text)) return *boolean ? 1.0 : 0.0;
  if (const auto seconds = parse_clock(text)) {
    voice.note("clock", fmt::format("{}, which is read as a time: {} seconds", voice.has(word),
                                    number_text(*seconds)));
    return seconds;
  }
  if (const auto stored = parse_plain_number(text); stored && has_stored_points_) return stored;
  const auto mark = given_ || trained_ ? given_ : shown_;
  const auto value = mark ? parse_number(text, *mark) : read_either_way(word, text, voice);
  if (value && text.ends_with('%')) {
    voice.note("percent",
               fmt::format("{}, which is read as {}", voice.has(word), number_text(*value)));
  }
  return value;
}

std::optional<double> NumberNotation::read_either_way(const Word& word, const std::string& text,
                                                      const ColumnVoice& voice) {
  const auto with_point = parse_number(text, DecimalMark::kPoint);
  const auto with_comma = parse_number(text, DecimalMark::kComma);
  if (!with_point || !with_comma || *with_point == *with_comma) {
    return with_point ? with_point : with_comma;
  }
  const bool is_contradicted = trained_ && shown_ && trained_ != shown_;
  if (trained_ && !is_contradicted)
    return trained_ == DecimalMark::kPoint ? with_point : with_comma;

  const std::string doubt = fmt::format("{}, which could be {} or {}", voice.has(word),
                                        number_text(*with_point), number_text(*with_comma));
  const std::string_view fix = voice.has_options() ? "give --decimal point or --decimal comma"
                                                   : "convert the column to numbers";
  if (is_contradicted) {
    voice.refuse(fmt::format("{}, since training had the other decimal mark; {}", doubt, fix));
  }
  const bool has_comma = text.find(',') != std::string::npos;
  if (separator_ == ';' || (has_comma && separator_ != ',')) {
    voice.refuse(fmt::format("{}; {}", doubt, fix));
  }
  // Beside commas that separate, a point is beyond doubt.
  if (has_comma || separator_ != ',') {
    voice.note("mark", fmt::format("{}; it is read as the first unless you {}", doubt,
                                   voice.has_options() ? "give --decimal comma" : fix));
  }
  assumed_point_ = true;
  return with_point;
}

DateNotation::DateNotation(const ReadOptions& options, const ColumnSpec& known)
    : pattern_(known.date_pattern),
      order_(known.date_order),
      is_given_(!options.date_order.empty()),
      is_trained_(known.date_order.has_value()) {
  if (!is_given_) return;
  order_ = options.date_order == "day-first" ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

bool DateNotation::survey(std::span<const Word> words) {
  bool in_doubt = false;
  for (auto word = words.begin(); word != words.end() && !order_; ++word) {
    const std::string text = tidied(word->text);
    if (!pattern_.empty() && parse_date(text, pattern_)) continue;
    const auto day_first = parse_date(text, DateOrder::kDayFirst);
    const auto month_first = parse_date(text, DateOrder::kMonthFirst);
    in_doubt |= day_first != month_first;
    if (day_first.has_value() == month_first.has_value()) continue;
    order_ = day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  return order_ || !in_doubt;
}

std::optional<double> DateNotation::read(const Word& word, const std::string& text,
                                         const ColumnVoice& voice) {
  auto moment = pattern_.empty() ? std::nullopt : parse_date(text, pattern_);
  if (!moment && text.size() == 8) moment = parse_date(text, "%Y%m%d");
  if (!moment) {
    const bool is_settled = order_ && (is_given_ || !is_trained_);
    moment = is_settled ? parse_date(text, *order_) : read_either_way(word, text, voice);
  }
  if (!moment) return std::nullopt;
  if (moment->guessed_year != 0) {
    voice.note("year",
               fmt::format("{}, whose year is read as {}: two digits stand for 1969 to 2068",
                           voice.has(word), moment->guessed_year));
  }
  return moment->seconds;
}

std::optional<Moment> DateNotation::read_either_way(const Word& word, const std::string& text,
                                                    const ColumnVoice& voice) {
  const auto day_first = parse_date(text, DateOrder::kDayFirst);
  const auto month_first = parse_date(text, DateOrder::kMonthFirst);
  if (day_first == month_first) return day_first;
  const auto as_trained = order_ == DateOrder::kDayFirst ? day_first : month_first;
  const bool fits_both = day_first && month_first;
  if (fits_both && doubtful_.empty()) doubtful_ = voice.has(word);
  if (!as_trained && contrary_.empty()) contrary_ = voice.has(word);

  const std::string_view fix = voice.has_options()
                                   ? "give --date-order day-first or --date-order month-first"
                                   : "convert the column to dates";
  if (!order_ && fits_both) {
    voice.refuse(fmt::format("{}, which could be either of two dates; {}", doubtful_, fix));
  }
  if (order_ && !doubtful_.empty() && !contrary_.empty()) {
    voice.refuse(
        fmt::format("{}, which could be either of two dates, since it also {}, where day "
                    "and month are not in the order of training; {}",
                    doubtful_, contrary_, fix));
  }
  if (fits_both) return as_trained;
  return day_first ? day_first : month_first;
}

}  // namespace sturdyboost

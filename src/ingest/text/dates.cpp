#include "ingest/text/dates.hpp"

#include "ingest/text/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <span>

namespace sturdyboost {
namespace {

using Patterns = std::span<const char* const>;

constexpr std::array kPlainDays = {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d",  "%d.%m.%Y", "%d %b %Y",
                                   "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y"};
constexpr std::array kDayFirstDays = {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"};
constexpr std::array kMonthFirstDays = {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"};
constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Takes the parts of a date off a text. strptime would follow the locale, which Python may set.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  /// Takes all of the pattern or nothing.
  bool take(std::string_view pattern) {
    const DateScanner before = *this;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      const bool is_field = pattern[i] == '%' && i + 1 < pattern.size();
      if (is_field ? take_field(pattern[++i]) : take_letter(pattern[i])) continue;
      *this = before;
      return false;
    }
    return true;
  }

  /// What may follow the hour.
  void take_rest_of_time() {
    if (take(":%M") && take(":%S")) take(".%f") || take(",%f");
    take(" %p");
  }

  void take_time_after_day() {
    if (!take("T%H") && !(rest_.starts_with(' ') && take(" %H"))) return;
    take_rest_of_time();
    take(" %z");
  }

  /// None unless the whole text was taken, and was a real date.
  [[nodiscard]] std::optional<Moment> moment() const {
    const auto date = std::chrono::year(year_) / month_ / day_;
    if (!rest_.empty() || !date.ok() || hour_ > 23) return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    return Moment{seconds_after(days), is_year_short_ ? year_ : 0};
  }

  std::optional<double> clock() {
    const int sign = take("-") ? -1 : 1;
    const DateScanner start = *this;
    int days = 0;
    const bool has_days = take_number(days, 1, 5) && (take(" days") || take(" day"));
    if (!has_days) *this = start;
    if (has_days && !take(", ") && !take(" +")) take(" ");
    if (!take_number(hour_, 1, 5) || rest_.size() < 3 || rest_[0] != ':') return std::nullopt;
    take_rest_of_time();
    if (!rest_.empty()) return std::nullopt;
    // Python counts the days back, and then the time forward.
    return has_days ? seconds_after(std::int64_t{sign} * days) : sign * seconds_after(0);
  }

 private:
  [[nodiscard]] double seconds_after(std::int64_t days) const {
    const std::int64_t whole = 60 * (60 * (24 * days + hour_) + minute_ - offset_) + second_;
    // One division gives the very number that a timestamp in microseconds does.
    const std::int64_t microseconds = whole * 1'000'000 + nanosecond_ / 1000;
    return static_cast<double>(microseconds) / 1e6 + (nanosecond_ % 1000) / 1e9;
  }

  bool take_letter(char letter) {
    if (letter == ' ') rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (letter == ' ') return true;
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_number(int& value, std::size_t fewest, std::size_t most) {
    std::size_t size = 0;
    for (value = 0; size < std::min(most, rest_.size()); ++size) {
      if (rest_[size] < '0' || rest_[size] > '9') break;
      value = 10 * value + (rest_[size] - '0');
    }
    rest_.remove_prefix(size);
    return size >= fewest;
  }

  std::string_view take_word() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool take_field(char field) {
    switch (field) {
      case 'Y':
        return take_number(year_, 4, 4);
      case 'y':
        return take_short_year();
      case 'm':
        return take_number(month_, 1, 2);
      case 'b':
        return take_month_name();
      case 'd':
        return take_number(day_, 1, 2);
      case 'a':
        return !take_word().empty();
      case 'H':
        return take_number(hour_, 1, 2);
      case 'M':
        return take_number(minute_, 1, 2) && minute_ < 60;
      case 'S':
        return take_number(second_, 1, 2) && second_ <= 60;
      case 'f':
        return take_fraction();
      case 'p':
        return take_half_of_day();
      case 'z':
        return take_offset();
      default:
        return take_letter(field);
    }
  }

  bool take_short_year() {
    is_year_short_ = take_number(year_, 2, 2);
    year_ += year_ < 69 ? 2000 : 1900;
    return is_year_short_;
  }

  bool take_month_name() {
    const std::string_view word = take_word();
    const auto* const month = std::ranges::find_if(kMonths, [&](std::string_view name) {
      return equals_in_any_case(word, name) || equals_in_any_case(word, name.substr(0, 3));
    });
    month_ = static_cast<int>(month - kMonths.begin()) + 1;
    return month != kMonths.end();
  }

  bool take_fraction() {
    const std::size_t size = rest_.size();
    if (!take_number(nanosecond_, 1, 9)) return false;
    for (std::size_t digits = size - rest_.size(); digits < 9; ++digits) nanosecond_ *= 10;
    return true;
  }

  bool take_half_of_day() {
    const std::string_view word = take_word();
    const bool is_late = equals_in_any_case(word, "pm");
    if (hour_ < 1 || hour_ > 12 || !(is_late || equals_in_any_case(word, "am"))) return false;
    hour_ = hour_ % 12 + (is_late ? 12 : 0);
    return true;
  }

  bool take_offset() {
    if (take("Z") || take("UTC") || take("GMT")) return true;
    const bool is_west = take("-");
    int hours = 0;
    int minutes = 0;
    if (!(is_west || take("+")) || !take_number(hours, 2, 2)) return false;
    if ((take(":") || !rest_.empty()) && !take_number(minutes, 2, 2)) return false;
    offset_ = (is_west ? -1 : 1) * (60 * hours + minutes);
    return hours < 24 && minutes < 60;
  }

  std::string_view rest_;
  int year_ = 1970, month_ = 1, day_ = 1;
  int hour_ = 0, minute_ = 0, second_ = 0, nanosecond_ = 0;
  /// In minutes.
  int offset_ = 0;
  bool is_year_short_ = false;
};

std::optional<Moment> parse_as(std::string_view text, Patterns days) {
  for (const char* const pattern : days) {
    DateScanner scanner(text);
    if (!scanner.take(pattern)) continue;
    scanner.take_time_after_day();
    if (const auto moment = scanner.moment()) return moment;
  }
  return std::nullopt;
}

/// For a run of one letter in Java's pattern.
std::optional<char> field_for(char letter, std::size_t count) {
  if (letter == 'y') return count == 2 ? 'y' : 'Y';
  if (letter == 'M') return count > 2 ? 'b' : 'm';
  const std::size_t place = std::string_view("dEHhmsSazZX").find(letter);
  if (place == std::string_view::npos) return std::nullopt;
  return "daHHMSfpzzz"[place];
}

}  // namespace

std::optional<Moment> parse_date(std::string_view text, DateOrder order) {
  if (const auto moment = parse_as(text, kPlainDays)) return moment;
  return parse_as(text, order == DateOrder::kDayFirst ? kDayFirstDays : kMonthFirstDays);
}

std::optional<Moment> parse_date(std::string_view text, std::string_view pattern) {
  DateScanner scanner(text);
  return scanner.take(pattern) ? scanner.moment() : std::nullopt;
}

bool is_date(std::string_view text) {
  return parse_date(text, DateOrder::kDayFirst) || parse_as(text, kMonthFirstDays);
}

std::optional<double> parse_clock(std::string_view text) { return DateScanner(text).clock(); }

std::optional<std::string> from_java_pattern(std::string_view pattern) {
  std::string translated;
  for (bool is_quoted = false; !pattern.empty();) {
    const char letter = pattern[0];
    std::size_t count = 1;
    if (letter == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || !is_letter(letter)) {
      translated.append(letter == '%' ? 2 : 1, letter);
    } else {
      count = std::min(pattern.find_first_not_of(letter), pattern.size());
      const auto field = field_for(letter, count);
      if (!field) return std::nullopt;
      translated += {'%', *field};
    }
    pattern.remove_prefix(count);
  }
  return translated;
}

std::string date_text(double seconds) {
  using namespace std::chrono;
  const sys_time<milliseconds> moment{milliseconds(std::llround(1000 * seconds))};
  const year_month_day date(floor<days>(moment));
  const hh_mm_ss time(moment - floor<days>(moment));
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (time.to_duration().count() == 0) return text;
  text += fmt::format(" {:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                      time.seconds().count());
  return time.subseconds().count() == 0 ? text
                                        : fmt::format("{}.{:03}", text, time.subseconds().count());
}

}  // namespace sturdyboost

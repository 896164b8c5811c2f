#pragma once

#include <sturdyboost/table.hpp>

#include <optional>
#include <string>
#include <string_view>

/// Dates and times, whatever the locale. A time with no offset is in UTC.
namespace sturdyboost {

struct Moment {
  /// Since 1970.
  double seconds = 0;
  /// The year, if it was written with two digits, which stand for 1969 to 2068. Otherwise 0.
  int guessed_year = 0;

  bool operator==(const Moment&) const = default;
};

/// ISO 8601, "2024/01/31", "31 Jan 2024", "31.01.2024", "1/31/24" and the like, each with or
/// without a time.
std::optional<Moment> parse_date(std::string_view text, DateOrder order);
/// By a pattern of strptime's %Y, %y, %m, %b, %d, %a, %H, %M, %S, %p and %z, and %f for a fraction.
std::optional<Moment> parse_date(std::string_view text, std::string_view pattern);

/// Whether `text` is a date in either order.
bool is_date(std::string_view text);

/// The seconds in a time of day or a duration: "12:30", "1:05 pm", "100:00:01.5", "2 days
/// 12:00:00".
std::optional<double> parse_clock(std::string_view text);

/// Java's pattern, such as "MM.dd.yyyy", as one for `parse_date`. None if it has no equal there.
std::optional<std::string> from_java_pattern(std::string_view pattern);

/// ISO 8601, to the millisecond, and without a time that is midnight.
std::string date_text(double seconds);

}  // namespace sturdyboost

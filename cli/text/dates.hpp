#pragma once

#include <sturdyboost/table.hpp>

#include <optional>
#include <string>

namespace sturdyboost::cli {

/// Seconds since 1970 for ISO 8601, "2024/01/31", "31 Jan 2024", "31.01.2024", "1/31/24" and the
/// like, each with or without a time. A time with no offset is in UTC.
std::optional<double> parse_date(const std::string& text, DateOrder order);

/// Whether `text` is a date in either order.
bool is_date(const std::string& text);

}  // namespace sturdyboost::cli

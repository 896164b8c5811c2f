#include "methods/settings.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

std::string in_words(const Range& range) {
  const std::string low = number_text(range.low);
  const std::string high = number_text(range.high);
  if (!range.excludes_low) return fmt::format("from {} to {}", low, high);
  return fmt::format("above {}{}{}", low, range.excludes_high ? " and below " : " and at most ",
                     high);
}

bool contains(const Range& range, double value) {
  return (range.excludes_low ? value > range.low : value >= range.low) &&
         (range.excludes_high ? value < range.high : value <= range.high);
}

}  // namespace

std::string to_string(const OptionValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return number_text(*real);
  return std::get<std::string>(value);
}

OptionSpec OptionSpec::integer(std::string name, std::optional<std::int64_t> preset, Range range,
                               std::string help) {
  return {{std::move(name), OptionType::kInteger, preset, "a whole number " + in_words(range),
           std::move(help)},
          range};
}

OptionSpec OptionSpec::real(std::string name, std::optional<double> preset, Range range,
                            std::string help) {
  return {{std::move(name), OptionType::kReal, preset, in_words(range), std::move(help)}, range};
}

OptionSpec OptionSpec::flag(std::string name, bool preset, std::string help) {
  return {{std::move(name), OptionType::kBoolean, preset, "true or false", std::move(help)}};
}

OptionSpec OptionSpec::choice(std::string name, std::vector<std::string> choices,
                              std::string help) {
  OptionInfo info{std::move(name), OptionType::kChoice, choices.front(),
                  "one of " + listed(choices, choices.size()), std::move(help)};
  return {std::move(info), {}, std::move(choices)};
}

OptionValue OptionSpec::checked(const OptionValue& value) const {
  std::string text = to_string(value);
  const std::optional<double> number = parse_number(text);
  const bool in_range = number && contains(range, *number);
  switch (info.type) {
    case OptionType::kBoolean:
      if (text == "true" || text == "True" || text == "1") return true;
      if (text == "false" || text == "False" || text == "0") return false;
      break;
    case OptionType::kInteger:
      if (in_range && *number == std::trunc(*number)) return static_cast<std::int64_t>(*number);
      break;
    case OptionType::kReal:
      if (in_range) return *number;
      break;
    case OptionType::kChoice:
      if (std::ranges::find(choices, text) != choices.end()) return text;
      break;
  }
  throw OptionError(
      info.name, fmt::format("must be {}, got {}", info.allowed, number ? text : in_quotes(text)));
}

Settings::Settings(std::string_view method, std::span<const OptionSpec> specs,
                   const Options& given) {
  std::vector<std::string> names;
  for (const OptionSpec& spec : specs) {
    names.push_back(spec.info.name);
    if (spec.info.default_value) values_[spec.info.name] = *spec.info.default_value;
  }
  for (const auto& [name, value] : given) {
    const auto position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (position == names.size()) {
      throw OptionError(name, fmt::format("does not apply to {}, which has: {}", method,
                                          listed(names, names.size())));
    }
    if (to_string(value) != "auto") values_[name] = given_[name] = specs[position].checked(value);
  }
}

Settings Settings::with(const Options& changes) const {
  Settings changed = *this;
  for (const auto& [name, value] : changes) changed.values_[name] = changed.given_[name] = value;
  return changed;
}

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/table.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Whether a column's name says that it identifies rows: "id", "user_id", "Unnamed: 0".
bool names_an_identifier(std::string_view name);

/// The column, marked if it names its rows: text that hardly repeats, whole numbers that hardly
/// repeat under an identifier's name, or the index that pandas wrote.
Column marked_if_identifier(const Column& column);

/// For a column of numbers or dates.
bool has_no_values(const Column& column);

/// Of the marked columns, the one that best tells what a row describes, as categories.
std::optional<Column> ids_among(std::span<const Column> columns);

/// A number for each row of a categorical column, which depends on its category's text alone. A row
/// without one is a group of its own, and is numbered by its place: in `places`, if they are given.
std::vector<std::int64_t> group_numbers(const Column& names,
                                        std::span<const std::int64_t> places = {});

}  // namespace sturdyboost

#pragma once

#include <sturdyboost/table.hpp>

#include <optional>
#include <span>
#include <string_view>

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

}  // namespace sturdyboost

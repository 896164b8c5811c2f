#pragma once

#include "ingest/cells.hpp"

#include <sturdyboost/model.hpp>
#include <sturdyboost/read.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <optional>
#include <string>

/// The way in for tables that are in memory, such as a data frame.
namespace sturdyboost {

struct FrameColumnHints {
  /// What the column's type says.
  std::optional<ColumnKind> declared;
  /// Whether it is free text, if the user has said.
  std::optional<bool> is_text;
};

/// A column of strings, as the hints say or else as its values show.
Column read_frame_column(const std::string& name, Cells cells, std::size_t rows,
                         FrameColumnHints hints, const OnNote& on_note);
/// A column of text, read as it was in training.
Column read_frame_column(const Feature& trained, Cells cells, std::size_t rows,
                         const OnNote& on_note);

/// A column of numbers, less those that stood for a missing value in training, such as -999.
Column without_missing_numbers(const Column& column, const Feature& trained);

/// Enough of a feature to read another table's column as this one was read.
Feature feature_of(const Column& column);

}  // namespace sturdyboost

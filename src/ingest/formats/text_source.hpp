#pragma once

#include "ingest/formats/cell_grid.hpp"
#include "ingest/source.hpp"
#include "ingest/text_reader.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace sturdyboost {

/// What the formats that are made of lines share.
class TextSource : public TableSource {
 public:
  [[nodiscard]] const TableHeader& header() const final { return header_; }
  [[nodiscard]] double share_read() const final { return text_.stream().share_read(); }
  std::string changed_copy(const CellChanges& changes, const Records& records,
                           FileFormat format) final;

 protected:
  struct Replacement {
    /// A view of the row.
    std::string_view old_text;
    std::string new_text;
  };

  explicit TextSource(TextReader text) : text_(std::move(text)) {}

  /// Guesses how many rows the file has from the lines ahead.
  void expect_rows();
  /// How to give one cell a new value, in the row that `text` starts with.
  [[nodiscard]] virtual Replacement replacement(std::string_view text, std::size_t column,
                                                const std::string& value) const = 0;

  TextReader text_;
  TableHeader header_;
};

}  // namespace sturdyboost

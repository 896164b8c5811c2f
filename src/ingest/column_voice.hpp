#pragma once

#include "ingest/cells.hpp"
#include "ingest/file_notes.hpp"
#include "ingest/source.hpp"

#include <sturdyboost/error.hpp>

#include <string>
#include <string_view>

namespace sturdyboost {

/// The table whose columns are being understood.
struct TableSetting {
  const TableHeader& header;
  const ReadOptions& options;
  FileNotes& notes;
};

/// Says things about one column, in terms that suit where the table came from.
class ColumnVoice {
 public:
  ColumnVoice(std::string name, const TableSetting& table)
      : name_(std::move(name)), table_(&table) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Whether the user has the command's options at hand, as opposed to a data frame.
  [[nodiscard]] bool has_options() const { return table_->header.format != FileFormat::kFrame; }

  /// "has 'x' on line 7".
  [[nodiscard]] std::string has(const Word& word) const {
    const std::string place =
        word.first_line == 0 ? "" : " on " + table_->header.place(word.first_line);
    return fmt::format("has {}{}", in_quotes(word.text), place);
  }

  void note(const std::string& topic, std::string_view text) const {
    table_->notes.add(topic, "column " + in_quotes(name_), text);
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError(fmt::format("column {} {}", in_quotes(name_), problem));
  }

 private:
  std::string name_;
  const TableSetting* table_;
};

}  // namespace sturdyboost

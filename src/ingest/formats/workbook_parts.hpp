#pragma once

#include "ingest/formats/xml.hpp"
#include "ingest/host.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// What the sheets of an Excel workbook share (ECMA-376, part 1, chapter 18).
///
/// FreeXL, the one small library that conda-forge has for them, reads dates as plain numbers and
/// drops the text of files that pandas wrote.
class WorkbookParts {
 public:
  struct Sheet {
    std::string name;
    /// The member of the zip archive.
    std::string part;
    bool is_hidden = false;
  };

  explicit WorkbookParts(SharedBytes zip);

  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }
  [[nodiscard]] std::string read(const std::string& part) const;
  /// The workbook with one part replaced.
  [[nodiscard]] std::string with_part(const std::string& part, const std::string& contents) const;

  /// A cell's value as it would be in CSV, but in full and with dates in ISO 8601.
  [[nodiscard]] std::string cell_text(XmlElement cell) const;

 private:
  enum class Shown : std::uint8_t { kAsNumber, kAsDate, kAsTime };

  static Shown shown_by(std::string_view format_code);
  void read_styles(const std::string& part);
  [[nodiscard]] std::string number_cell_text(XmlElement cell, std::string_view value) const;

  SharedBytes zip_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> shared_strings_;
  std::vector<Shown> styles_;
  bool counts_from_1904_ = false;
};

}  // namespace sturdyboost

#include "ingest/formats/workbook_parts.hpp"

#include "ingest/byte_stream.hpp"
#include "ingest/text/dates.hpp"
#include "ingest/text/numbers.hpp"
#include "ingest/text/recoder.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace sturdyboost {
namespace {

constexpr double kSecondsADay = 86'400;

/// The text of a string item, which may come in runs of different fonts.
std::string rich_text(XmlElement item) {
  std::string text(item.child("t").text());
  for (const XmlElement run : item.children("r")) text += run.child("t").text();
  // Excel's spelling of a carriage return.
  for (auto at = text.find("_x000D_"); at != std::string::npos; at = text.find("_x000D_", at)) {
    text.erase(at, 7);
  }
  return text;
}

}  // namespace

WorkbookParts::WorkbookParts(SharedBytes zip) : zip_(std::move(zip)) {
  std::map<std::string_view, std::string> sheet_parts;
  const XmlDocument links(read("xl/_rels/workbook.xml.rels"));
  for (const XmlElement link : links.root().children("Relationship")) {
    const std::string target(link.attribute("Target"));
    const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    const std::string_view type = link.attribute("Type");
    if (type.ends_with("/worksheet")) sheet_parts[link.attribute("Id")] = part;
    if (type.ends_with("/styles")) read_styles(part);
    if (!type.ends_with("/sharedStrings")) continue;
    const XmlDocument strings(read(part));
    for (const XmlElement item : strings.root().children("si")) {
      shared_strings_.push_back(rich_text(item));
    }
  }
  const XmlDocument book(read("xl/workbook.xml"));
  const std::string_view epoch = book.root().child("workbookPr").attribute("date1904");
  counts_from_1904_ = epoch == "1" || epoch == "true";
  for (const XmlElement sheet : book.root().child("sheets").children("sheet")) {
    const auto part = sheet_parts.find(sheet.attribute("id"));
    if (part == sheet_parts.end()) continue;
    sheets_.push_back({std::string(sheet.attribute("name")), part->second,
                       sheet.attribute("state").ends_with("idden")});
  }
}

std::string WorkbookParts::read(const std::string& part) const {
  std::string text = zip_member(zip_, part).read_whole();
  if (valid_utf8_size(text) < text.size())
    throw InputError("the workbook is damaged: its text is not UTF-8");
  return text;
}

std::string WorkbookParts::with_part(const std::string& part, const std::string& contents) const {
  ZipMembers members;
  for (const std::string& name : zip_members(zip_)) {
    if (name.ends_with('/')) continue;
    members.emplace_back(name, name == part ? contents : zip_member(zip_, name).read_whole());
  }
  return archiver().zip(members);
}

std::string WorkbookParts::cell_text(XmlElement cell) const {
  const std::string_view type = cell.attribute("t");
  if (type == "inlineStr") return rich_text(cell.child("is"));
  const std::string_view value = cell.child("v").text();
  if (value.empty() && type != "str" && cell.child("f")) {
    throw InputError(
        fmt::format("cell {} has a formula that was never worked out; open the "
                    "workbook in a spreadsheet and save it",
                    cell.attribute("r")));
  }
  if (value.empty()) return "";
  if (type == "b") return value == "0" ? "FALSE" : "TRUE";
  if (type.empty() || type == "n") return number_cell_text(cell, value);
  if (type != "s") return std::string(value);
  const std::size_t index = parse_index(value).value_or(SIZE_MAX);
  if (index < shared_strings_.size()) return shared_strings_[index];
  throw InputError("the workbook is damaged: a cell's text is not in it");
}

std::string WorkbookParts::number_cell_text(XmlElement cell, std::string_view value) const {
  constexpr double kDaysToYear10000 = 2'958'466;
  const auto number = parse_plain_number(value);
  if (!number || (is_digits(value) && *number > kDaysToYear10000)) return std::string(value);
  const std::size_t style = parse_index(cell.attribute("s")).value_or(0);
  const Shown shown = style < styles_.size() ? styles_[style] : Shown::kAsNumber;
  const bool is_in_range = *number >= 0 && *number < kDaysToYear10000;
  if (shown == Shown::kAsNumber || !is_in_range) return number_text(*number);
  if (shown == Shown::kAsTime) return number_text(std::round(*number * kSecondsADay * 1e3) / 1e3);
  // Excel counts a 29 February 1900, which never was.
  const double day_of_1970 = counts_from_1904_ ? 24'107 : (*number < 60 ? 25'568 : 25'569);
  return date_text((*number - day_of_1970) * kSecondsADay);
}

WorkbookParts::Shown WorkbookParts::shown_by(std::string_view format_code) {
  std::string letters;
  for (std::size_t i = 0; i < format_code.size(); ++i) {
    const char c = format_code[i];
    if (c == '"' || c == '[') {
      i = std::min(format_code.find(c == '"' ? '"' : ']', i + 1), format_code.size());
    } else if (c == '\\' || c == '_' || c == '*') {
      ++i;
    } else {
      letters += c;
    }
  }
  if (letters.find_first_of("dDyY") != std::string::npos) return Shown::kAsDate;
  if (letters.find_first_of("hHsS:") != std::string::npos) return Shown::kAsTime;
  return letters.find_first_of("mM") != std::string::npos ? Shown::kAsDate : Shown::kAsNumber;
}

void WorkbookParts::read_styles(const std::string& part) {
  const XmlDocument styles(read(part));
  std::map<std::string_view, Shown> own_formats;
  for (const XmlElement format : styles.root().child("numFmts").children("numFmt")) {
    own_formats[format.attribute("numFmtId")] = shown_by(format.attribute("formatCode"));
  }
  for (const XmlElement style : styles.root().child("cellXfs").children("xf")) {
    const auto own = own_formats.find(style.attribute("numFmtId"));
    const std::size_t id = parse_index(style.attribute("numFmtId")).value_or(0);
    const auto within = [id](std::size_t first, std::size_t last) {
      return id >= first && id <= last;
    };
    Shown shown = Shown::kAsNumber;
    if (within(14, 22) || within(27, 36) || within(50, 58)) shown = Shown::kAsDate;
    if (within(18, 21) || within(32, 33) || within(45, 47)) shown = Shown::kAsTime;
    styles_.push_back(own == own_formats.end() ? shown : own->second);
  }
}

}  // namespace sturdyboost

// The parts and elements are those of ECMA-376, Office Open XML.

#include "report/output/workbook_writer.hpp"

#include "ingest/formats/xml.hpp"
#include "ingest/host.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>

namespace sturdyboost {
namespace {

constexpr std::size_t kMostSheetLines = std::size_t{1} << 20U;
constexpr std::size_t kMostSheetColumns = std::size_t{1} << 14U;
constexpr std::size_t kMostCellBytes = 32'000;
constexpr std::size_t kWidestColumn = 60;

constexpr auto kSchemas = "http://schemas.openxmlformats.org";

constexpr auto kContentTypes = R"(<Types xmlns="{0}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{1}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{1}.styles+xml"/>
<Override PartName="/xl/form.xml" ContentType="{1}.worksheet+xml"/>
<Override PartName="/xl/choices.xml" ContentType="{1}.worksheet+xml"/></Types>)";

constexpr auto kPackageLinks = R"(<Relationships xmlns="{0}/package/2006/relationships">
<Relationship Id="book" Type="{0}/officeDocument/2006/relationships/officeDocument"
 Target="xl/workbook.xml"/></Relationships>)";

constexpr auto kWorkbookLinks = R"(<Relationships xmlns="{0}/package/2006/relationships">
<Relationship Id="form" Type="{0}/officeDocument/2006/relationships/worksheet" Target="form.xml"/>
<Relationship Id="choices" Type="{0}/officeDocument/2006/relationships/worksheet"
 Target="choices.xml"/>
<Relationship Id="styles" Type="{0}/officeDocument/2006/relationships/styles" Target="styles.xml"/>
</Relationships>)";

constexpr auto kWorkbookPart = R"(<workbook xmlns="{0}/spreadsheetml/2006/main"
 xmlns:r="{0}/officeDocument/2006/relationships"><bookViews><workbookView/></bookViews><sheets>
<sheet name="review" sheetId="1" r:id="form"/><sheet name="choices" sheetId="2" r:id="choices"/>
</sheets></workbook>)";

/// Style 1 is text (format 49), so that a typed 007 or 1-2 stays as typed. Style 2 is also bold.
constexpr auto kStylesPart = R"(<styleSheet xmlns="{0}/spreadsheetml/2006/main">
<fonts><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>
<cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>
<xf xfId="0" numFmtId="49" fontId="1" applyNumberFormat="1" applyFont="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)";

constexpr auto kFormPart = R"(<worksheet xmlns="{0}/spreadsheetml/2006/main">
<sheetViews><sheetView workbookViewId="0">
<pane xSplit="2" ySplit="1" topLeftCell="C2" activePane="bottomRight" state="frozen"/>
</sheetView></sheetViews><cols>{1}</cols><sheetData>{2}</sheetData>
<dataValidations><dataValidation type="list" allowBlank="1" sqref="B2:B{3}">
<formula1>choices!$A$1:$A${4}</formula1></dataValidation></dataValidations></worksheet>)";

constexpr auto kChoicesPart =
    R"(<worksheet xmlns="{0}/spreadsheetml/2006/main"><sheetData>{1}</sheetData></worksheet>)";

/// "B7", for line 6 and column 1.
std::string cell_name(std::size_t line, std::size_t column) {
  std::string name = std::to_string(line + 1);
  for (std::size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26)
    name.insert(name.begin(), static_cast<char>('A' + (rest - 1) % 26));
  return name;
}

std::string text_cell(const std::string& name, std::string_view text, int style) {
  if (text.empty()) return fmt::format(R"(<c r="{}" s="{}"/>)", name, style);
  std::string kept = shortened(text, kMostCellBytes);
  // XML cannot hold the other control characters.
  std::ranges::replace_if(
      kept, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
  return fmt::format(
      R"(<c r="{}" s="{}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>)", name, style,
      escaped_markup(kept));
}

std::string form_rows(const std::vector<std::vector<std::string>>& lines) {
  std::string xml;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    xml += fmt::format(R"(<row r="{}">)", line + 1);
    for (std::size_t column = 0; column < lines[line].size(); ++column) {
      const std::string& cell = lines[line][column];
      const std::string name = cell_name(line, column);
      xml += line > 0 && column == 0 ? fmt::format(R"(<c r="{}"><v>{}</v></c>)", name, cell)
                                     : text_cell(name, cell, line == 0 ? 2 : 1);
    }
    xml += "</row>";
  }
  return xml;
}

std::string column_widths(const std::vector<std::vector<std::string>>& lines,
                          const std::vector<std::string>& choices) {
  std::string xml;
  for (std::size_t column = 0; column < lines[0].size(); ++column) {
    std::size_t width = column == 1 ? std::ranges::max(choices, {}, &std::string::size).size() : 0;
    for (const auto& line : lines) width = std::max(width, line[column].size());
    xml += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", column + 1,
                       std::min(width + 3, kWidestColumn));
  }
  return xml;
}

}  // namespace

std::string form_workbook(const std::vector<std::vector<std::string>>& lines,
                          const std::vector<std::string>& choices) {
  if (lines.size() > kMostSheetLines || lines[0].size() > kMostSheetColumns) {
    throw InputError("the sheet is too large for a workbook; end its name in .csv");
  }
  std::string choice_rows;
  for (std::size_t i = 0; i < choices.size(); ++i)
    choice_rows +=
        fmt::format(R"(<row r="{}">{}</row>)", i + 1, text_cell(cell_name(i, 0), choices[i], 1));
  return archiver().zip(
      {{"[Content_Types].xml",
        fmt::format(kContentTypes, kSchemas,
                    "application/vnd.openxmlformats-officedocument.spreadsheetml")},
       {"_rels/.rels", fmt::format(kPackageLinks, kSchemas)},
       {"xl/workbook.xml", fmt::format(kWorkbookPart, kSchemas)},
       {"xl/_rels/workbook.xml.rels", fmt::format(kWorkbookLinks, kSchemas)},
       {"xl/styles.xml", fmt::format(kStylesPart, kSchemas)},
       {"xl/form.xml",
        fmt::format(kFormPart, kSchemas, column_widths(lines, choices), form_rows(lines),
                    std::max<std::size_t>(lines.size(), 2), choices.size())},
       {"xl/choices.xml", fmt::format(kChoicesPart, kSchemas, choice_rows)}});
}

}  // namespace sturdyboost

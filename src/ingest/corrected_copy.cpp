#include "ingest/corrected_copy.hpp"

#include "ingest/formats/csv_rows.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <set>

namespace sturdyboost {
namespace {

template <class Value>
std::optional<Value> by_extension(const std::map<std::string, Value>& values,
                                  const std::filesystem::path& name) {
  const auto entry = values.find(folded("x" + name.extension().string()).substr(1));
  return entry == values.end() ? std::nullopt : std::optional(entry->second);
}

std::optional<FileFormat> format_named(const std::filesystem::path& name) {
  using enum FileFormat;
  return by_extension<FileFormat>({{".csv", kCsv},
                                   {".tsv", kCsv},
                                   {".arff", kArff},
                                   {".xlsx", kWorkbook},
                                   {".xlsm", kWorkbook},
                                   {".parquet", kParquet},
                                   {".pq", kParquet},
                                   {".feather", kFeather},
                                   {".arrow", kFeather}},
                                  name);
}

/// New labels as the file spells them elsewhere, which a model may do otherwise: 1.0 for 1.
CellChanges label_changes(std::size_t column, const Records& records,
                          const std::vector<const std::string*>& labels) {
  TextMap<std::string> spellings;
  std::set<std::string, std::less<>> seen;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::string_view cell = trimmed(records.row(row)[column]);
    if (seen.contains(cell)) continue;
    seen.emplace(cell);
    spellings.try_emplace(value_key(cell), cell);
  }
  CellChanges changes{column};
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] == nullptr) continue;
    const std::string& label = *labels[row];
    const auto spelling = seen.contains(label) ? spellings.end() : spellings.find(value_key(label));
    changes.rows.push_back(row);
    changes.values.push_back(spelling == spellings.end() ? label : spelling->second);
  }
  return changes;
}

void append_csv_row(const std::vector<std::string_view>& cells, char separator, std::string& text) {
  const std::array special = {separator, '"', '\n', '\r'};
  for (const std::string_view cell : cells) {
    const bool is_plain =
        cell.find_first_of(special.data(), 0, special.size()) == std::string_view::npos;
    text += is_plain ? std::string(cell) : in_csv_quotes(cell);
    text += separator;
  }
  text.back() = '\n';
}

std::string as_csv(const TableHeader& header, const Records& records, const CellChanges& changes,
                   char separator) {
  std::string text;
  std::vector<std::string_view> cells;
  cells.reserve(header.columns.size());
  for (const FileColumn& column : header.columns) cells.emplace_back(column.name);
  if (header.named) append_csv_row(cells, separator, text);
  for (std::size_t row = 0, done = 0; row < records.size(); ++row) {
    cells = records.row(row);
    if (done < changes.rows.size() && changes.rows[done] == row) {
      cells[changes.column] = changes.values[done++];
    }
    append_csv_row(cells, separator, text);
  }
  return text;
}

}  // namespace

CorrectedCopy::CorrectedCopy(const TableHeader& header, const std::string& name)
    : format_(header.format),
      packing_(by_extension<Packing>({{".gz", Packing::kGzip},
                                      {".bz2", Packing::kBzip2},
                                      {".xz", Packing::kXz},
                                      {".zst", Packing::kZstd}},
                                     name)) {
  std::filesystem::path inner = std::filesystem::path(name).filename();
  if (inner.extension() == ".zip") member_ = inner.stem().string();
  if (packing_ || !member_.empty()) inner = inner.stem();
  if (inner.extension() == ".tsv") separator_ = '\t';

  const bool is_binary = header.format >= FileFormat::kWorkbook;
  const FileFormat named = format_named(inner).value_or(is_binary ? FileFormat::kCsv : format_);
  const bool keeps_types = header.has_types() && named >= FileFormat::kParquet;
  if (named != format_ && named != FileFormat::kCsv && !keeps_types) {
    throw InputError(
        fmt::format("{} is named for another format than the data's; end its name as "
                    "the data's ends, or in .csv",
                    name));
  }
  if (format_ != FileFormat::kLibsvm) format_ = named;
  for (const FileColumn& column : header.columns) {
    if (column.has_text || keeps_types) continue;
    throw InputError(fmt::format("CSV cannot hold the column {}; end the name of {} in .parquet",
                                 in_quotes(column.name), name));
  }
}

std::string CorrectedCopy::bytes(RowReader& reader, const Records& records,
                                 const std::vector<const std::string*>& labels) const {
  const CellChanges changes = label_changes(reader.label_column().value(), records, labels);
  const bool is_converted = format_ == FileFormat::kCsv && reader.header().format != format_;
  std::string copy = is_converted ? as_csv(reader.header(), records, changes, separator_)
                                  : reader.changed_copy(changes, records, format_);
  if (!member_.empty()) return archiver().zip({{member_, std::move(copy)}});
  return packing_ ? archiver().pack(copy, *packing_) : copy;
}

}  // namespace sturdyboost

// Parquet and Feather, which the host decodes.

#include "ingest/formats/formats.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace sturdyboost {
namespace {

/// None for text, which may spell anything.
std::optional<ColumnKind> declared_kind(StoredType type) {
  if (type == StoredType::kNumber || type == StoredType::kDuration) return ColumnKind::kNumber;
  if (type == StoredType::kMoment) return ColumnKind::kDate;
  if (type == StoredType::kNumberList) return ColumnKind::kVector;
  return type == StoredType::kText ? std::nullopt : std::optional(ColumnKind::kCategory);
}

std::vector<std::string> index_columns(const std::string& pandas_metadata) {
  std::vector<std::string> names;
  const auto keep_shallow = [](int depth, auto /*event*/, auto& /*value*/) { return depth < 3; };
  const auto metadata = nlohmann::json::parse(pandas_metadata, keep_shallow, false);
  if (!metadata.contains("index_columns")) return names;
  for (const auto& index : metadata["index_columns"]) {
    if (index.is_string()) names.push_back(index);
  }
  return names;
}

class ColumnarSource final : public TableSource {
 public:
  ColumnarSource(ColumnarFormat format, const std::string& path, SharedBytes contents)
      : format_(format) {
    file_ = decoding([&] { return host().open_columnar(format, path, std::move(contents)); });
    schema_ = decoding([&] { return file_->schema(); });
    if (schema_.columns.empty()) {
      throw InputError(format == ColumnarFormat::kParquetFolder ? "the folder has no Parquet files"
                                                                : "the file has no columns");
    }
    check_width(schema_.columns.size());
    header_.format =
        format == ColumnarFormat::kFeather ? FileFormat::kFeather : FileFormat::kParquet;
    header_.decimal_mark.reset();
    header_.expected_rows = schema_.rows;
    const std::vector<std::string> index = index_columns(schema_.pandas_metadata);
    for (const StoredColumn& column : schema_.columns) {
      header_.columns.push_back({.name = tidied(column.name),
                                 .kind = declared_kind(column.type),
                                 .is_index = std::ranges::count(index, column.name) > 0,
                                 .has_text = column.type < StoredType::kNumberList});
    }
  }

  [[nodiscard]] const TableHeader& header() const override { return header_; }
  [[nodiscard]] double share_read() const override { return rows_read_ / (schema_.rows + 1.0); }

  Job next(const ReadPlan& plan) override {
    if (position_.empty()) start(plan);
    const auto rows = decoding([&] { return file_->next(); });
    if (!rows) return nullptr;
    const std::size_t first_row = 1 + std::exchange(rows_read_, rows_read_ + rows->rows());
    return [this, &plan, rows, first_row] {
      return decoding([&] { return convert(*rows, first_row, plan); });
    };
  }

  std::string changed_copy(const CellChanges& changes, const Records& /*records*/,
                           FileFormat format) override {
    return file_->changed_copy(changes, format == FileFormat::kFeather ? ColumnarFormat::kFeather
                                                                       : ColumnarFormat::kParquet);
  }

 private:
  template <class Work>
  [[nodiscard]] std::invoke_result_t<Work> decoding(const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot read it as {}: {}",
                                   format_ == ColumnarFormat::kFeather ? "Feather" : "Parquet",
                                   error.what()));
    }
  }

  /// Reads only the columns that the plan needs, or else the first, for the number of rows.
  void start(const ReadPlan& plan) {
    for (const auto& request : plan.requests) {
      const StoredColumn& column = schema_.columns[request.column];
      if (column.type == StoredType::kOther ||
          (column.type == StoredType::kNumberList && request.as_text)) {
        throw InputError(fmt::format(
            "column {} holds {}, not numbers, dates or text; leave it out with --ignore",
            in_quotes(column.name), column.type_name));
      }
      position_[request.column];
    }
    for (std::size_t i = 0; plan.keeps_records && i < header_.columns.size(); ++i) {
      if (header_.columns[i].has_text) position_[i];
    }
    if (position_.empty()) position_[0];
    std::vector<int> columns;
    for (auto& [column, place] : position_) {
      place = columns.size();
      columns.push_back(static_cast<int>(column));
    }
    constexpr std::size_t kCellsInBatch = std::size_t{1} << 17;
    decoding([&] { file_->select(columns, 64 + kCellsInBatch / header_.columns.size()); });
  }

  /// A duration is in seconds, as it is among the features.
  [[nodiscard]] StoredTexts texts_of(const StoredBatch& rows, std::size_t column) const {
    const StoredType type = schema_.columns[column].type;
    if (type >= StoredType::kNumberList) return {"", std::vector<std::int32_t>(rows.rows() + 1)};
    if (type != StoredType::kDuration) return rows.texts(position_.at(column));
    StoredTexts texts{"", {0}};
    for (const double seconds : rows.numbers(position_.at(column))) {
      if (!std::isnan(seconds)) texts.bytes += number_text(seconds);
      texts.bounds.push_back(static_cast<std::int32_t>(texts.bytes.size()));
    }
    return texts;
  }

  [[nodiscard]] RowBatch convert(const StoredBatch& rows, std::size_t first_row,
                                 const ReadPlan& plan) const {
    RowBatch batch{.rows = rows.rows()};
    for (const ReadPlan::Request& request : plan.requests) {
      const auto kind = header_.columns[request.column].kind;
      if (kind == ColumnKind::kVector) {
        batch.columns.emplace_back(rows.lists(position_.at(request.column)));
        continue;
      }
      const bool has_numbers = kind && is_measured(*kind);
      if (has_numbers && !request.as_text) {
        batch.columns.emplace_back(rows.numbers(position_.at(request.column)));
        continue;
      }
      const StoredTexts texts = texts_of(rows, request.column);
      Cells& cells = batch.columns.emplace_back();
      for (std::size_t row = 0; row < batch.rows; ++row) {
        const std::string_view cell = trimmed(texts.at(row));
        if (!has_numbers || cell != "nan") cells.set_word(row, cell, first_row + row);
      }
    }
    if (plan.keeps_records) batch.records = records_of(rows, first_row);
    return batch;
  }

  [[nodiscard]] Records records_of(const StoredBatch& rows, std::size_t first_row) const {
    std::vector<StoredTexts> columns;
    columns.reserve(header_.columns.size());
    for (std::size_t i = 0; i < header_.columns.size(); ++i) columns.push_back(texts_of(rows, i));
    std::vector<std::string_view> cells;
    std::vector<std::size_t> lines(rows.rows());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      for (const StoredTexts& column : columns) cells.push_back(column.at(row));
      lines[row] = first_row + row;
    }
    return {cells, lines};
  }

  ColumnarFormat format_;
  std::unique_ptr<ColumnarFile> file_;
  StoredSchema schema_;
  TableHeader header_;
  /// Where each of the file's columns is in a batch.
  std::map<std::size_t, std::size_t> position_;
  std::size_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<TableSource> open_columnar(ColumnarFormat format, const std::string& path,
                                           SharedBytes contents) {
  return std::make_unique<ColumnarSource>(format, path, std::move(contents));
}

}  // namespace sturdyboost

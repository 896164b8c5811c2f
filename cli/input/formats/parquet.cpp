#include "input/formats/formats.hpp"
#include "text/format.hpp"

#include <sturdyboost/error.hpp>

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace sturdyboost::cli {
namespace {

using Array = std::shared_ptr<arrow::Array>;
using Type = std::shared_ptr<arrow::DataType>;

constexpr std::size_t kCellsInBatch = std::size_t{1} << 17;

void check_parquet(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw InputError("cannot read it as Parquet: " + status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check_parquet(result.status());
  return std::move(result).ValueUnsafe();
}

/// For a duration or a time of day.
std::optional<arrow::TimeUnit::type> unit_of_time(const arrow::DataType& type) {
  if (const auto* span = dynamic_cast<const arrow::DurationType*>(&type)) return span->unit();
  if (const auto* time = dynamic_cast<const arrow::TimeType*>(&type)) return time->unit();
  return std::nullopt;
}

ColumnKind kind_of(const arrow::DataType& type) {
  const auto id = type.id();
  if (arrow::is_numeric(id) || arrow::is_decimal(id)) return ColumnKind::kNumber;
  if (id == arrow::Type::BOOL || unit_of_time(type)) return ColumnKind::kNumber;
  if (id == arrow::Type::TIMESTAMP || arrow::is_date(id)) return ColumnKind::kDate;
  return ColumnKind::kCategory;
}

arrow::Result<Array> cast(const Array& array, const Type& type) {
  arrow::compute::ExecContext context(arrow::system_memory_pool());
  auto options = arrow::compute::CastOptions::Unsafe();
  options.allow_invalid_utf8 = false;
  return arrow::compute::Cast(*array, type, options, &context);
}

std::vector<double> numbers_of(Array array) {
  double ticks_a_second = 1;
  if (const auto unit = unit_of_time(*array->type())) {
    ticks_a_second = std::pow(1000, static_cast<int>(*unit));
    array =
        checked(array->View(array->type()->bit_width() == 32 ? arrow::int32() : arrow::int64()));
  }
  const arrow::DoubleArray values(checked(cast(array, arrow::float64()))->data());
  std::vector<double> numbers(values.raw_values(), values.raw_values() + values.length());
  if (values.null_count() == 0 && ticks_a_second == 1) return numbers;
  for (std::int64_t row = 0; row < values.length(); ++row) {
    numbers[row] = values.IsNull(row) ? NAN : numbers[row] / ticks_a_second;
  }
  return numbers;
}

/// A column as text. Null if it has no such form.
std::shared_ptr<arrow::StringArray> text_of(Array array) {
  if (const auto* moment = dynamic_cast<const arrow::TimestampType*>(array->type().get())) {
    // Moments are stored in UTC, whichever zone they are shown in.
    array = checked(array->View(arrow::timestamp(moment->unit())));
  }
  return std::static_pointer_cast<arrow::StringArray>(cast(array, arrow::utf8()).ValueOr(nullptr));
}

std::string_view cell_at(const arrow::StringArray* text, std::int64_t row) {
  return text == nullptr || text->IsNull(row) ? std::string_view() : trimmed(text->GetView(row));
}

Records records_of(const arrow::RecordBatch& rows) {
  std::vector<std::shared_ptr<arrow::StringArray>> columns;
  for (const Array& column : rows.columns()) columns.push_back(text_of(column));
  std::vector<std::string_view> cells;
  for (std::int64_t row = 0; row < rows.num_rows(); ++row) {
    for (const auto& column : columns) cells.push_back(cell_at(column.get(), row));
  }
  return {cells, columns.size()};
}

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const std::string& path, ByteStream& bytes) {
  if (path != "-" && bytes.plain_size() > 0) {
    return checked(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  }
  // Its index is at the end, so a pipe has to be read whole.
  std::string contents;
  while (bytes.read(contents, kBlockBytes)) continue;
  return std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(contents)));
}

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

class ParquetSource final : public Source {
 public:
  ParquetSource(const std::string& path, ByteStream bytes) {
    parquet::ReaderProperties file_properties(arrow::system_memory_pool());
    file_properties.enable_buffered_stream();
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check_parquet(builder.Open(open_file(path, bytes), file_properties));
    const auto metadata = builder.raw_reader()->metadata();
    check_width(metadata->num_columns());
    file_ =
        checked(builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());

    header_.format = Format::kParquet;
    rows_ = std::max<std::int64_t>(metadata->num_rows(), 0);
    header_.expected_rows = rows_;
    for (const auto& column : file_->manifest().schema_fields) {
      header_.columns.push_back({tidied(column.field->name()), kind_of(*column.field->type())});
    }
    if (header_.columns.empty()) throw InputError("the file has no columns");
    file_->set_batch_size(64 + kCellsInBatch / header_.columns.size());
  }

  [[nodiscard]] const Header& header() const override { return header_; }
  [[nodiscard]] double share_read() const override { return rows_read_ / (rows_ + 1.0); }

  Job next(const Plan& plan) override {
    if (!batches_) start(plan);
    const auto rows = checked(batches_->Next());
    if (!rows) return nullptr;
    const std::size_t first_row = 1 + std::exchange(rows_read_, rows_read_ + rows->num_rows());
    return [this, &plan, rows, first_row] { return convert(*rows, first_row, plan); };
  }

 private:
  /// Reads only the columns that the plan needs.
  void start(const Plan& plan) {
    for (const auto& request : plan.requests) position_[request.column];
    for (std::size_t i = 0; plan.keeps_records && i < header_.columns.size(); ++i) position_[i];
    std::vector<int> leaves;
    int position = 0;
    for (auto& [column, place] : position_) {
      add_leaves(file_->manifest().schema_fields[column], leaves);
      place = position++;
    }
    std::vector<int> groups(file_->num_row_groups());
    std::iota(groups.begin(), groups.end(), 0);
    batches_ = checked(file_->GetRecordBatchReader(groups, leaves));
  }

  [[nodiscard]] Batch convert(const arrow::RecordBatch& rows, std::size_t first_row,
                              const Plan& plan) const {
    Batch batch{.rows = static_cast<std::size_t>(rows.num_rows())};
    for (const auto [column, as_text] : plan.requests) {
      const Array array = rows.column(position_.at(column));
      const bool numeric = header_.columns[column].kind == ColumnKind::kNumber;
      if (numeric && !as_text) {
        batch.columns.emplace_back(numbers_of(array));
        continue;
      }
      const auto text = text_of(array);
      if (!text) {
        throw InputError(concat("column ", in_quotes(header_.columns[column].name), " holds ",
                                array->type()->ToString(),
                                ", not numbers, dates or text; leave it out with --ignore"));
      }
      Cells& cells = batch.columns.emplace_back();
      for (std::size_t row = 0; row < batch.rows; ++row) {
        const std::string_view cell = cell_at(text.get(), row);
        if (!numeric || cell != "nan") cells.set_word(row, cell, first_row + row);
      }
    }
    if (plan.keeps_records) batch.records = records_of(rows);
    return batch;
  }

  Header header_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  /// Where each of the file's columns is in a batch.
  std::map<std::size_t, int> position_;
  std::size_t rows_ = 0;
  std::size_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::string& path, ByteStream bytes) {
  return std::make_unique<ParquetSource>(path, std::move(bytes));
}

}  // namespace sturdyboost::cli

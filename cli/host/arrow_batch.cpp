#include "host/arrow_batch.hpp"

#include "host/arrow_status.hpp"

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include <cmath>
#include <numeric>

namespace sturdyboost {
namespace {

using Array = std::shared_ptr<arrow::Array>;

Array cast(const Array& array, const std::shared_ptr<arrow::DataType>& type) {
  arrow::compute::ExecContext context(arrow::system_memory_pool());
  auto options = arrow::compute::CastOptions::Unsafe();
  options.allow_invalid_utf8 = false;
  return checked(arrow::compute::Cast(*array, type, options, &context));
}

std::optional<arrow::TimeUnit::type> unit_of_time(const arrow::DataType& type) {
  if (const auto* span = dynamic_cast<const arrow::DurationType*>(&type)) return span->unit();
  if (const auto* time = dynamic_cast<const arrow::TimeType*>(&type)) return time->unit();
  if (const auto* moment = dynamic_cast<const arrow::TimestampType*>(&type)) return moment->unit();
  return std::nullopt;
}

class ArrowBatch final : public StoredBatch {
 public:
  explicit ArrowBatch(std::shared_ptr<arrow::RecordBatch> rows) : rows_(std::move(rows)) {}

  [[nodiscard]] std::size_t rows() const override { return rows_->num_rows(); }

  [[nodiscard]] std::vector<double> numbers(std::size_t column) const override {
    Array array = rows_->column(static_cast<int>(column));
    if (arrow::is_date(array->type_id()))
      array = cast(array, arrow::timestamp(arrow::TimeUnit::SECOND));
    double ticks_a_second = 1;
    if (const auto unit = unit_of_time(*array->type())) {
      ticks_a_second = std::pow(1000, static_cast<int>(*unit));
      array =
          checked(array->View(array->type()->bit_width() == 32 ? arrow::int32() : arrow::int64()));
    }
    const arrow::DoubleArray values(cast(array, arrow::float64())->data());
    std::vector<double> numbers(values.raw_values(), values.raw_values() + values.length());
    if (values.null_count() == 0 && ticks_a_second == 1) return numbers;
    for (std::int64_t row = 0; row < values.length(); ++row) {
      numbers[row] = values.IsNull(row) ? NAN : numbers[row] / ticks_a_second;
    }
    return numbers;
  }

  [[nodiscard]] StoredTexts texts(std::size_t column) const override {
    const arrow::StringArray values(
        cast(rows_->column(static_cast<int>(column)), arrow::utf8())->data());
    check(values.ValidateFull());
    StoredTexts texts{"", {0}};
    for (std::int64_t row = 0; row < values.length(); ++row) {
      if (values.IsValid(row)) texts.bytes += values.GetView(row);
      texts.bounds.push_back(static_cast<std::int32_t>(texts.bytes.size()));
    }
    return texts;
  }

  [[nodiscard]] NumberLists lists(std::size_t column) const override {
    const arrow::ListArray rows(
        cast(rows_->column(static_cast<int>(column)), arrow::list(arrow::float32()))->data());
    const arrow::FloatArray values(checked(rows.Flatten(arrow::system_memory_pool()))->data());
    NumberLists lists;
    lists.numbers.reserve(values.length());
    for (const std::optional<float> value : values) lists.numbers.push_back(value.value_or(NAN));
    for (std::int64_t row = 0; row < rows.length(); ++row)
      lists.lengths.push_back(rows.IsValid(row) ? rows.value_length(row) : 0);
    return lists;
  }

 private:
  std::shared_ptr<arrow::RecordBatch> rows_;
};

}  // namespace

StoredType stored_type(const arrow::DataType& type) {
  const auto id = type.id();
  if (arrow::is_numeric(id) || arrow::is_decimal(id) || id == arrow::Type::BOOL) {
    return StoredType::kNumber;
  }
  if (id == arrow::Type::TIMESTAMP || arrow::is_date(id)) return StoredType::kMoment;
  if (id == arrow::Type::DURATION) return StoredType::kDuration;
  if (arrow::is_time(id)) return StoredType::kNumber;
  if (id == arrow::Type::DICTIONARY) return StoredType::kCategory;
  if (arrow::is_list(id) && id != arrow::Type::MAP &&
      arrow::is_numeric(type.field(0)->type()->id()))
    return StoredType::kNumberList;
  const bool is_text = arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id);
  return is_text || id == arrow::Type::NA ? StoredType::kText : StoredType::kOther;
}

std::shared_ptr<const StoredBatch> stored_batch(std::shared_ptr<arrow::RecordBatch> rows) {
  return rows ? std::make_shared<ArrowBatch>(std::move(rows)) : nullptr;
}

// The new values go after the old, and each row then takes one or the other.
std::shared_ptr<arrow::Table> with_changes(const arrow::Table& table, const CellChanges& changes) {
  const int column = static_cast<int>(changes.column);
  const auto field = table.field(column);
  arrow::StringBuilder texts;
  check(texts.AppendValues(changes.values));
  Array values = checked(texts.Finish());
  if (const auto* coded = dynamic_cast<const arrow::DictionaryType*>(field->type().get())) {
    values =
        checked(arrow::compute::DictionaryEncode(cast(values, coded->value_type()))).make_array();
  }
  arrow::ArrayVector parts = table.column(column)->chunks();
  parts.push_back(cast(values, field->type()));

  std::vector<std::int64_t> places(table.num_rows());
  std::iota(places.begin(), places.end(), 0);
  for (std::size_t i = 0; i < changes.rows.size(); ++i) places[changes.rows[i]] = places.size() + i;
  const arrow::Int64Array indices(table.num_rows(), arrow::Buffer::Wrap(places));
  const Array changed = checked(arrow::compute::Take(*checked(arrow::Concatenate(parts)), indices));
  return checked(table.SetColumn(column, field, std::make_shared<arrow::ChunkedArray>(changed)));
}

}  // namespace sturdyboost

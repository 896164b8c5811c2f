#include "host/arrow_batch.hpp"
#include "host/arrow_status.hpp"
#include "host/native_host.hpp"

#include <arrow/compute/initialize.h>
#include <arrow/dataset/discovery.h>
#include <arrow/dataset/file_parquet.h>
#include <arrow/dataset/scanner.h>
#include <arrow/filesystem/localfs.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/feather.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include <filesystem>
#include <numeric>
#include <utility>

namespace sturdyboost {
namespace {

using InputFile = std::shared_ptr<arrow::io::RandomAccessFile>;
using Batches = std::shared_ptr<arrow::RecordBatchReader>;

/// What the formats share, once they have a schema and can give some of their columns.
class ArrowFile : public ColumnarFile {
 public:
  [[nodiscard]] StoredSchema schema() const final {
    StoredSchema stored{.columns = {}, .rows = rows_, .pandas_metadata = {}};
    for (const auto& field : schema_->fields()) {
      stored.columns.push_back(
          {field->name(), stored_type(*field->type()), field->type()->ToString()});
    }
    if (schema_->metadata())
      stored.pandas_metadata = schema_->metadata()->Get("pandas").ValueOr("");
    return stored;
  }

  void select(const std::vector<int>& columns, std::size_t rows_in_batch) final {
    batches_ = read(columns, static_cast<std::int64_t>(rows_in_batch));
  }

  std::shared_ptr<const StoredBatch> next() final {
    return stored_batch(checked(batches_->Next()));
  }

  std::string changed_copy(const CellChanges& changes, ColumnarFormat format) final {
    constexpr std::int64_t kRowsInGroup = 1 << 20;
    std::vector<int> columns(schema_->num_fields());
    std::iota(columns.begin(), columns.end(), 0);
    const auto whole = checked(read(columns, kRowsInGroup)->ToTable());
    const auto table = with_changes(*whole, changes)->ReplaceSchemaMetadata(schema_->metadata());
    const auto bytes = checked(arrow::io::BufferOutputStream::Create());
    if (format == ColumnarFormat::kFeather) {
      check(arrow::ipc::feather::WriteTable(*checked(table->CombineChunks()), bytes.get()));
    } else {
      check(parquet::arrow::WriteTable(
          *table, arrow::system_memory_pool(), bytes, kRowsInGroup,
          parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build(),
          parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    }
    return checked(bytes->Finish())->ToString();
  }

 protected:
  virtual Batches read(const std::vector<int>& columns, std::int64_t rows_in_batch) = 0;

  std::shared_ptr<arrow::Schema> schema_;
  std::size_t rows_ = 0;

 private:
  Batches batches_;
};

// Spark's and Impala's timestamps overflow nanoseconds at dates such as 9999-12-31.
constexpr auto kInt96Unit = arrow::TimeUnit::MICRO;

class ParquetFile final : public ArrowFile {
 public:
  explicit ParquetFile(const InputFile& input) {
    parquet::ReaderProperties file_properties(arrow::system_memory_pool());
    file_properties.enable_buffered_stream();
    file_properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    properties.set_coerce_int96_timestamp_unit(kInt96Unit);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(input, file_properties));
    rows_ = std::max<std::int64_t>(builder.raw_reader()->metadata()->num_rows(), 0);
    file_ =
        checked(builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());
    check(file_->GetSchema(&schema_));
  }

 private:
  static void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
    if (field.is_leaf()) leaves.push_back(field.column_index);
    for (const auto& child : field.children) add_leaves(child, leaves);
  }

  Batches read(const std::vector<int>& columns, std::int64_t rows_in_batch) override {
    std::vector<int> leaves;
    for (const int column : columns) add_leaves(file_->manifest().schema_fields[column], leaves);
    std::vector<int> groups(file_->num_row_groups());
    std::iota(groups.begin(), groups.end(), 0);
    file_->set_batch_size(rows_in_batch);
    return checked(file_->GetRecordBatchReader(groups, leaves));
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
};

class FeatherFile final : public ArrowFile {
 public:
  explicit FeatherFile(const InputFile& input) {
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.memory_pool = arrow::system_memory_pool();
    check(checked(arrow::ipc::feather::Reader::Open(input, options))->Read(&table_));
    // Nothing else checks that its offsets lie within its buffers.
    check(table_->ValidateFull());
    schema_ = table_->schema();
    rows_ = table_->num_rows();
  }

 private:
  Batches read(const std::vector<int>& columns, std::int64_t rows_in_batch) override {
    auto batches =
        std::make_shared<arrow::TableBatchReader>(checked(table_->SelectColumns(columns)));
    batches->set_chunksize(rows_in_batch);
    return batches;
  }

  std::shared_ptr<arrow::Table> table_;
};

class ParquetFolder final : public ArrowFile {
 public:
  explicit ParquetFolder(const std::string& path) {
    check(arrow::compute::Initialize());
    const auto format = std::make_shared<arrow::dataset::ParquetFileFormat>();
    format->reader_options.coerce_int96_timestamp_unit = kInt96Unit;
    const auto scanning = std::make_shared<arrow::dataset::ParquetFragmentScanOptions>();
    scanning->reader_properties->set_page_checksum_verification(true);
    format->default_fragment_scan_options = scanning;
    arrow::fs::FileSelector files;
    files.base_dir = std::filesystem::canonical(path).string();
    files.recursive = true;
    arrow::dataset::FileSystemFactoryOptions options;
    arrow::dataset::HivePartitioningFactoryOptions folders;
    folders.null_fallback = arrow::dataset::kDefaultHiveNullFallback;
    options.partitioning = arrow::dataset::HivePartitioning::MakeFactory(folders);
    const auto factory = checked(arrow::dataset::FileSystemDatasetFactory::Make(
        std::make_shared<arrow::fs::LocalFileSystem>(), files, format, options));
    // Otherwise a column that the first file lacks would be lost.
    arrow::dataset::FinishOptions schemas;
    schemas.inspect_options.fragments = arrow::dataset::InspectOptions::kInspectAllFragments;
    folder_ = checked(factory->Finish(schemas));
    schema_ = folder_->schema();
    rows_ = checked(checked(checked(folder_->NewScan())->Finish())->CountRows());
  }

 private:
  Batches read(const std::vector<int>& columns, std::int64_t rows_in_batch) override {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const int column : columns) names.push_back(schema_->field(column)->name());
    const auto scan = checked(folder_->NewScan());
    check(scan->Project(names));
    check(scan->BatchSize(rows_in_batch));
    return checked(checked(scan->Finish())->ToRecordBatchReader());
  }

  std::shared_ptr<arrow::dataset::Dataset> folder_;
};

InputFile open_input(const std::string& path, const SharedBytes& contents) {
  if (!contents) return checked(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  return std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(*contents));
}

}  // namespace

std::unique_ptr<ColumnarFile> open_with_arrow(ColumnarFormat format, const std::string& path,
                                              const SharedBytes& contents) {
  if (format == ColumnarFormat::kParquetFolder) return std::make_unique<ParquetFolder>(path);
  const InputFile input = open_input(path, contents);
  if (format == ColumnarFormat::kFeather) return std::make_unique<FeatherFile>(input);
  return std::make_unique<ParquetFile>(input);
}

}  // namespace sturdyboost

// Hands the library's calls for plumbing to `sturdyboost._host`, which is imported on the first.

#include "ingest/host.hpp"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <sturdyboost/encoder.hpp>

#include <tuple>

#include "bindings.hpp"

namespace sturdyboost::python {
namespace {

/// A Python object that any thread may let go of.
using Held = std::shared_ptr<nb::object>;

Held hold(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* held) {
            const nb::gil_scoped_acquire lock;
            delete held;
          }};
}

/// Runs `work` under the interpreter lock. Decoders raise all sorts, but the input is at fault.
template <class Work>
auto in_python(const Work& work) {
  const nb::gil_scoped_acquire lock;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
    if (!error.matches(PyExc_Exception) || error.matches(PyExc_ImportError)) throw;
    throw InputError(nb::str(error.value()).c_str());
  }
}

nb::object host_function(const char* name) {
  return nb::module_::import_("sturdyboost._host").attr(name);
}

nb::bytes python_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

std::string native_bytes(const nb::object& object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

/// Takes a function from a size to at most so many bytes.
ReadBytes reading_from(nb::object read) {
  return [held = hold(std::move(read))](std::span<char> buffer) {
    return in_python(
        [&] { return native_bytes((*held)(buffer.size())).copy(buffer.data(), buffer.size()); });
  };
}

class PythonArchiver final : public Archiver {
 public:
  [[nodiscard]] ReadBytes unpack(ReadBytes packed, Packing packing) const override {
    const auto read = [packed = std::move(packed)](std::size_t size) {
      std::string buffer(size, '\0');
      buffer.resize(packed(buffer));
      return python_bytes(buffer);
    };
    return in_python(
        [&] { return reading_from(host_function("unpack")(nb::cpp_function(read), packing)); });
  }

  [[nodiscard]] std::string pack(std::string_view bytes, Packing packing) const override {
    return in_python(
        [&] { return native_bytes(host_function("pack")(python_bytes(bytes), packing)); });
  }

  [[nodiscard]] std::vector<std::string> list_zip(SharedBytes zip) const override {
    return in_python([&] {
      return nb::cast<std::vector<std::string>>(host_function("list_zip")(python_bytes(*zip)));
    });
  }

  [[nodiscard]] ReadBytes unzip(SharedBytes zip, const std::string& member) const override {
    return in_python(
        [&] { return reading_from(host_function("unzip")(python_bytes(*zip), member)); });
  }

  [[nodiscard]] std::string zip(const ZipMembers& members) const override {
    return in_python([&] {
      nb::list named;
      for (const auto& [name, bytes] : members)
        named.append(nb::make_tuple(name, python_bytes(bytes)));
      return native_bytes(host_function("write_zip")(named));
    });
  }
};

class PythonBatch final : public StoredBatch {
 public:
  explicit PythonBatch(nb::object batch) : rows_(nb::len(batch)), batch_(hold(std::move(batch))) {}

  [[nodiscard]] std::size_t rows() const override { return rows_; }

  [[nodiscard]] std::vector<double> numbers(std::size_t column) const override {
    return in_python(
        [&] { return to_vector(nb::cast<InVector<double>>(batch_->attr("numbers")(column))); });
  }

  [[nodiscard]] StoredTexts texts(std::size_t column) const override {
    return in_python([&] {
      const nb::object parts = batch_->attr("texts")(column);
      return StoredTexts{native_bytes(parts[0]),
                         to_vector(nb::cast<InVector<std::int32_t>>(parts[1]))};
    });
  }

  [[nodiscard]] NumberLists lists(std::size_t column) const override {
    return in_python([&] {
      const nb::object parts = batch_->attr("lists")(column);
      return NumberLists{to_vector(nb::cast<InVector<float>>(parts[0])),
                         to_vector(nb::cast<InVector<std::int32_t>>(parts[1]))};
    });
  }

 private:
  std::size_t rows_;
  Held batch_;
};

class PythonColumnarFile final : public ColumnarFile {
 public:
  explicit PythonColumnarFile(nb::object file) : file_(hold(std::move(file))) {}

  [[nodiscard]] StoredSchema schema() const override {
    return in_python([&] {
      StoredSchema schema{{},
                          nb::cast<std::size_t>(file_->attr("rows")),
                          native_bytes(file_->attr("pandas_metadata")())};
      for (const nb::handle column : file_->attr("columns")()) {
        auto [name, type, type_name] =
            nb::cast<std::tuple<std::string, StoredType, std::string>>(column);
        schema.columns.push_back({std::move(name), type, std::move(type_name)});
      }
      return schema;
    });
  }

  void select(const std::vector<int>& columns, std::size_t rows_in_batch) override {
    in_python([&] { file_->attr("select")(columns, rows_in_batch); });
  }

  std::shared_ptr<const StoredBatch> next() override {
    return in_python([&] {
      nb::object batch = file_->attr("next")();
      return batch.is_none() ? nullptr : std::make_shared<PythonBatch>(std::move(batch));
    });
  }

  std::string changed_copy(const CellChanges& changes, ColumnarFormat format) override {
    return in_python([&] {
      return native_bytes(
          file_->attr("changed_copy")(changes.column, changes.rows, changes.values, format));
    });
  }

 private:
  Held file_;
};

std::unique_ptr<ColumnarFile> open_with_pyarrow(ColumnarFormat format, const std::string& path,
                                                const SharedBytes& contents) {
  return in_python([&] {
    const auto open = nb::module_::import_("sturdyboost._host_columnar").attr("ColumnarFile");
    const nb::object bytes = contents ? nb::object(python_bytes(*contents)) : nb::none();
    return std::make_unique<PythonColumnarFile>(open(format, python_bytes(path), bytes));
  });
}

std::string normalise_with_unicodedata(std::string_view text, UnicodeForm form) {
  return in_python(
      [&] { return native_bytes(host_function("normalise")(python_bytes(text), form)); });
}

Encoding encode_with_onnx(const EncoderRequest& request) {
  return in_python([&] {
    const std::vector texts(request.texts.begin(), request.texts.end());
    const nb::object parts =
        host_function("encode")(request.name, texts, request.may_download, request.threads);
    const auto vectors = nb::cast<nb::ndarray<const float, nb::ndim<2>, nb::c_contig>>(parts[0]);
    return Encoding{{vectors.data(), vectors.data() + vectors.size()},
                    vectors.shape(1),
                    nb::cast<std::string>(parts[1])};
  });
}

}  // namespace

void bind_host(nb::module_& module) {
  nb::enum_<Packing>(module, "Packing")
      .value("GZIP", Packing::kGzip)
      .value("BZ2", Packing::kBzip2)
      .value("XZ", Packing::kXz)
      .value("ZSTD", Packing::kZstd);
  nb::enum_<ColumnarFormat>(module, "ColumnarFormat")
      .value("PARQUET", ColumnarFormat::kParquet)
      .value("FEATHER", ColumnarFormat::kFeather)
      .value("PARQUET_FOLDER", ColumnarFormat::kParquetFolder);
  nb::enum_<StoredType>(module, "StoredType")
      .value("NUMBER", StoredType::kNumber)
      .value("DURATION", StoredType::kDuration)
      .value("MOMENT", StoredType::kMoment)
      .value("TEXT", StoredType::kText)
      .value("CATEGORY", StoredType::kCategory)
      .value("NUMBER_LIST", StoredType::kNumberList)
      .value("OTHER", StoredType::kOther);
  nb::enum_<UnicodeForm>(module, "UnicodeForm")
      .value("COMPOSED", UnicodeForm::kComposed)
      .value("COMPATIBLE", UnicodeForm::kCompatible)
      .value("CASE_FOLDED", UnicodeForm::kCaseFolded);
  set_host({std::make_shared<PythonArchiver>(), open_with_pyarrow, normalise_with_unicodedata});
  set_text_encoder(encode_with_onnx);
}

}  // namespace sturdyboost::python

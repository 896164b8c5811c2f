// Arrow unpacks what it can, since libarchive checks neither gzip's sums nor what follows a part.

#include "host/arrow_status.hpp"
#include "host/native_host.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/memory_pool.h>
#include <arrow/util/compression.h>

#include <array>
#include <clocale>
#include <exception>

namespace sturdyboost {
namespace {

using Archive = std::shared_ptr<archive>;

class ArrowInput final : public arrow::io::InputStream {
 public:
  explicit ArrowInput(ReadBytes read) : read_(std::move(read)) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }

  arrow::Result<std::int64_t> Read(std::int64_t bytes, void* out) override {
    const auto count = static_cast<std::int64_t>(read_(std::span(static_cast<char*>(out), bytes)));
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t bytes) override {
    std::string buffer(bytes, '\0');
    buffer.resize(checked(Read(bytes, buffer.data())));
    return arrow::Buffer::FromString(std::move(buffer));
  }

 private:
  ReadBytes read_;
  std::int64_t position_ = 0;
};

ReadBytes unpack_with_arrow(ReadBytes packed, arrow::Compression::type type) {
  const std::shared_ptr codec = checked(arrow::util::Codec::Create(type));
  const auto stream = checked(arrow::io::CompressedInputStream::Make(
      codec.get(), std::make_shared<ArrowInput>(std::move(packed)), arrow::system_memory_pool()));
  return [codec, stream](std::span<char> buffer) {
    return static_cast<std::size_t>(checked(stream->Read(std::ssize(buffer), buffer.data())));
  };
}

/// Passes on libarchive's count or status, unless it is a fault.
la_ssize_t succeeded(const Archive& file, la_ssize_t result) {
  if (result >= 0) return result;
  const char* const message = archive_error_string(file.get());
  throw InputError(message == nullptr ? "it ends too soon" : message);
}

class XzReader {
 public:
  explicit XzReader(ReadBytes packed) : packed_(std::move(packed)) {}

  std::size_t read(std::span<char> buffer) {
    if (!file_) open();
    return passed(archive_read_data(file_.get(), buffer.data(), buffer.size()));
  }

 private:
  void open() {
    file_.reset(archive_read_new(), archive_read_free);
    archive_read_support_filter_xz(file_.get());
    archive_read_support_format_raw(file_.get());
    passed(archive_read_open(file_.get(), this, nullptr, supply, nullptr));
    archive_entry* entry = nullptr;
    passed(archive_read_next_header(file_.get(), &entry));
  }

  // An exception must not cross C's frames.
  static la_ssize_t supply(archive* /*file*/, void* reader, const void** bytes) {
    XzReader& self = *static_cast<XzReader*>(reader);
    *bytes = self.block_.data();
    try {
      return static_cast<la_ssize_t>(self.packed_(self.block_));
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  std::size_t passed(la_ssize_t result) {
    if (failure_) std::rethrow_exception(failure_);
    return succeeded(file_, result);
  }

  ReadBytes packed_;
  std::array<char, std::size_t{1} << 16U> block_{};
  std::exception_ptr failure_;
  Archive file_;
};

Archive open_zip(const SharedBytes& zip) {
  Archive file(archive_read_new(), [zip](archive* open) { archive_read_free(open); });
  archive_read_support_format_zip_seekable(file.get());
  succeeded(file, archive_read_open_memory(file.get(), zip->data(), zip->size()));
  return file;
}

/// libarchive converts members' names to the locale's encoding, and drops those that it cannot.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

/// Moves on to the next member. None at the end.
std::optional<std::string> next_member(const Archive& zip) {
  archive_entry* entry = nullptr;
  if (succeeded(zip, archive_read_next_header(zip.get(), &entry)) == ARCHIVE_EOF)
    return std::nullopt;
  const char* const name = archive_entry_pathname(entry);
  return name == nullptr ? "" : name;
}

std::string write_archive(const ZipMembers& members, int format, int filter) {
  std::string bytes;
  const Archive file(archive_write_new(), archive_write_free);
  const auto append = [](archive* /*file*/, void* into, const void* block, std::size_t size) {
    static_cast<std::string*>(into)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  succeeded(file, archive_write_set_format(file.get(), format));
  succeeded(file, archive_write_add_filter(file.get(), filter));
  succeeded(file, archive_write_set_bytes_in_last_block(file.get(), 1));
  succeeded(file, archive_write_open(file.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, contents] : members) {
    const std::shared_ptr<archive_entry> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644U);
    archive_entry_set_size(entry.get(), std::ssize(contents));
    succeeded(file, archive_write_header(file.get(), entry.get()));
    succeeded(file, archive_write_data(file.get(), contents.data(), contents.size()));
  }
  succeeded(file, archive_write_close(file.get()));
  return bytes;
}

class NativeArchiver final : public Archiver {
 public:
  [[nodiscard]] ReadBytes unpack(ReadBytes packed, Packing packing) const override {
    if (packing == Packing::kXz) {
      const auto reader = std::make_shared<XzReader>(std::move(packed));
      return [reader](std::span<char> buffer) { return reader->read(buffer); };
    }
    using Type = arrow::Compression;
    const auto other = packing == Packing::kBzip2 ? Type::BZ2 : Type::ZSTD;
    return unpack_with_arrow(std::move(packed), packing == Packing::kGzip ? Type::GZIP : other);
  }

  [[nodiscard]] std::string pack(std::string_view bytes, Packing packing) const override {
    constexpr std::array kFilters = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                     ARCHIVE_FILTER_ZSTD};
    return write_archive({{"table", std::string(bytes)}}, ARCHIVE_FORMAT_RAW,
                         kFilters.at(static_cast<std::size_t>(packing)));
  }

  [[nodiscard]] std::vector<std::string> list_zip(SharedBytes zip) const override {
    const Utf8Locale locale;
    std::vector<std::string> names;
    const Archive file = open_zip(zip);
    while (auto name = next_member(file)) names.push_back(std::move(*name));
    return names;
  }

  [[nodiscard]] ReadBytes unzip(SharedBytes zip, const std::string& member) const override {
    const Utf8Locale locale;
    const Archive file = open_zip(zip);
    while (const auto name = next_member(file)) {
      if (*name != member) continue;
      return [file](std::span<char> buffer) -> std::size_t {
        return succeeded(file, archive_read_data(file.get(), buffer.data(), buffer.size()));
      };
    }
    throw InputError("it has no " + member);
  }

  [[nodiscard]] std::string zip(const ZipMembers& members) const override {
    const Utf8Locale locale;
    return write_archive(members, ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE);
  }
};

}  // namespace

std::shared_ptr<const Archiver> native_archiver() { return std::make_shared<NativeArchiver>(); }

}  // namespace sturdyboost

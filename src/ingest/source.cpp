#include "ingest/source.hpp"

#include "ingest/formats/formats.hpp"
#include "ingest/text/spelling.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/limits.hpp>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace sturdyboost {
namespace {

std::optional<Packing> packing_of(std::string_view signature) {
  using namespace std::string_view_literals;
  if (signature.starts_with("\x1F\x8B")) return Packing::kGzip;
  if (signature.starts_with("BZh") && signature.find("1AY&SY") == 4) return Packing::kBzip2;
  if (signature.starts_with("\3757zXZ\0"sv)) return Packing::kXz;
  if (signature.starts_with("\x28\xB5\x2F\xFD")) return Packing::kZstd;
  return std::nullopt;
}

/// Not a folder, nor what macOS adds, nor the words that go with the data.
bool may_be_table(const std::filesystem::path& member) {
  const std::string name = member.filename().string();
  const std::string stem = member.stem().string();
  return !name.empty() && name[0] != '.' && !equals_in_any_case(stem, "readme") &&
         !equals_in_any_case(stem, "license");
}

std::string choose_member(std::vector<std::string> members, const std::string& given) {
  if (std::ranges::count(members, given) > 0) return given;
  std::erase_if(members, [](const std::string& member) { return !may_be_table(member); });
  if (members.empty()) throw InputError("the zip archive holds no table");
  if (given.empty() && members.size() == 1) return members[0];
  throw InputError(
      fmt::format("the zip archive holds {}; name one with --member", quoted_list(members, 20)));
}

/// A file without its wrappings: a stream, or else a workbook.
struct Unwrapped {
  ByteStream bytes;
  SharedBytes workbook = nullptr;
};

Unwrapped unwrap(const std::string& path, const Opening& opening) {
  Unwrapped file{ByteStream(path, opening.should_stop)};
  // A gzipped workbook in a zip archive has three layers. A file that holds itself has no end.
  for (int layer = 0; layer < 3; ++layer) {
    if (const auto packing = packing_of(file.bytes.signature())) {
      file.bytes.unpack(*packing);
    } else if (file.bytes.signature().starts_with("PK\x03\x04")) {
      const auto zip = std::make_shared<const std::string>(file.bytes.read_whole());
      const std::vector<std::string> members = zip_members(zip);
      if (looks_like_workbook(members)) return {std::move(file.bytes), zip};
      if (std::ranges::count(members, "content.xml") +
              std::ranges::count(members, "xl/workbook.bin") >
          0) {
        throw InputError("this kind of workbook is not read; save it as .xlsx or as CSV");
      }
      file.bytes = zip_member(zip, choose_member(members, opening.options.member));
    }
  }
  return file;
}

void refuse_other_formats(std::string_view signature) {
  if (signature.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError("this workbook is old or has a password; save it as .xlsx or as CSV");
  }
  if (signature.starts_with("\xFF\xFF\xFF\xFF") || signature.starts_with("FEA1")) {
    throw InputError("this is an Arrow stream or old Feather; save it as Feather 2 or Parquet");
  }
  if (signature.find("ustar") == 257) {
    throw InputError("this is a tar archive; take the table out of it, as with tar -xOf");
  }
}

std::unique_ptr<TableSource> open_text(ByteStream bytes, const Opening& opening) {
  const ReadOptions& options = opening.options;
  TextReader text(std::move(bytes), options.encoding, opening.keeps_original);
  const std::size_t first_line = options.skip.value_or(0) + 1;
  while (text.line() < first_line && !text.peek(1).empty()) {
    text.take_lines(first_line - text.line());
  }
  const std::string_view start = text.peek(kBlockBytes);
  const auto is = [&](std::string_view format, bool looks_so) {
    return options.format.empty() ? looks_so : options.format == format;
  };
  if (is("arff", looks_like_arff(start))) return open_arff(std::move(text));
  if (is("libsvm", looks_like_libsvm(start))) return open_libsvm(std::move(text));
  return open_csv(std::move(text), opening);
}

}  // namespace

std::unique_ptr<TableSource> open_source(const std::string& path, const Opening& opening) {
  const ReadOptions& options = opening.options;
  if (options.header && options.no_header) {
    throw InputError("--header and --no-header cannot both be given");
  }
  std::error_code absent;
  if (std::filesystem::is_directory(path, absent)) {
    return open_columnar(ColumnarFormat::kParquetFolder, path, nullptr);
  }
  auto [bytes, workbook] = unwrap(path, opening);
  if (workbook) return open_workbook(workbook, opening);
  if (!options.sheet.empty()) throw InputError("--sheet is for a workbook, and this is not one");

  const auto is = [&, signature = bytes.signature()](std::string_view format,
                                                     std::string_view mark) {
    return options.format.empty() ? signature.starts_with(mark) : options.format == format;
  };
  const bool is_parquet = is("parquet", "PAR1");
  if (is_parquet || is("feather", "ARROW1")) {
    // Their index is at the end, so what is not a plain file has to be read whole.
    const bool is_plain = path != "-" && bytes.plain_size() > 0;
    return open_columnar(is_parquet ? ColumnarFormat::kParquet : ColumnarFormat::kFeather, path,
                         is_plain ? nullptr : std::make_shared<std::string>(bytes.read_whole()));
  }
  refuse_other_formats(bytes.signature());
  return open_text(std::move(bytes), opening);
}

bool has_more_lines_than(std::size_t lines, const std::string& path, const Opening& opening) {
  ByteStream bytes = unwrap(path, opening).bytes;
  std::size_t seen = 0;
  std::string block;
  for (bool has_more = true; has_more && seen <= lines; block.clear()) {
    if (opening.should_stop && opening.should_stop()) throw Cancelled();
    has_more = bytes.read(block, kBlockBytes);
    seen += std::ranges::count(block, '\n');
  }
  return seen > lines;
}

void check_width(std::size_t columns) {
  if (columns <= limits::kColumns) return;
  throw InputError(
      fmt::format("there are more columns than the limit of {}", with_commas(limits::kColumns)));
}

}  // namespace sturdyboost

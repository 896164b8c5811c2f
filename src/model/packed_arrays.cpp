#include "model/packed_arrays.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <array>
#include <boost/crc.hpp>
#include <cstdint>
#include <utility>

#include "model/file_format.hpp"

namespace sturdyboost::file_format {
namespace {

/// Its first byte is not text, and a transfer that changes line ends spoils the rest.
constexpr std::string_view kSignature = "\x89SBM\r\n\x1a\n";
constexpr std::size_t kAlignment = 8;
constexpr std::size_t kChecksumBytes = sizeof(std::uint32_t);

void pad(std::string& bytes, char filler) {
  bytes.append((kAlignment - bytes.size() % kAlignment) % kAlignment, filler);
}

template <class Number>
std::string bytes_from(Number number) {
  return {std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number};
}

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return bytes_from<std::uint32_t>(crc.checksum());
}

}  // namespace

void ArrayWriter::add(const std::string& name, std::string type, std::span<const std::byte> bytes) {
  places_[name] = {std::move(type), body_.size(), bytes.size()};
  body_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  pad(body_, '\0');
}

std::string ArrayWriter::pack(std::string header) const {
  pad(header, ' ');
  std::string file(kSignature);
  file.append(bytes_from<std::uint64_t>(header.size())).append(header).append(body_);
  file += checksum_of(file);
  return file;
}

bool is_packed(std::string_view file) { return file.starts_with(kSignature.substr(0, 4)); }

Unpacked unpack(std::string_view file) {
  constexpr std::size_t kHeaderStart = kSignature.size() + sizeof(std::uint64_t);
  if (file.size() < kHeaderStart + kChecksumBytes || !file.starts_with(kSignature) ||
      !file.ends_with(checksum_of(file.substr(0, file.size() - kChecksumBytes)))) {
    throw InputError("the model file is cut off or damaged: its checksum does not match");
  }
  const auto header_bytes =
      ArrayReader::Cursor<std::uint64_t>(file.substr(kSignature.size())).next();
  file.remove_prefix(kHeaderStart);
  file.remove_suffix(kChecksumBytes);
  require(header_bytes <= file.size(), "the header is longer than the file");
  return {file.substr(0, header_bytes), file.substr(header_bytes)};
}

ArrayReader::ArrayReader(ArrayPlaces places, std::string_view body)
    : places_(std::move(places)), body_(body) {}

const char* ArrayReader::take(std::string_view& unread, std::size_t count, std::size_t size) {
  require(count <= unread.size() / size, "an array is too short");
  const char* first = unread.data();
  unread.remove_prefix(count * size);
  return first;
}

std::string_view ArrayReader::bytes_of(std::string_view name, std::string_view type) const {
  const auto found = places_.find(name);
  if (found == places_.end() || found->second.type != type) {
    refuse(fmt::format("it has no array '{}' of type {}", name, type));
  }
  const ArrayPlace& place = found->second;
  require(place.offset <= body_.size() && place.bytes <= body_.size() - place.offset,
          "an array lies outside the file");
  return body_.substr(place.offset, place.bytes);
}

}  // namespace sturdyboost::file_format

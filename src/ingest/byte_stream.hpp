#pragma once

#include "ingest/host.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace sturdyboost {

/// The bytes of a file or, for "-", of standard input.
class ByteStream {
 public:
  /// `should_stop` ends a wait for a pipe, which must be read on the calling thread.
  ByteStream(const std::string& path, const std::function<bool()>& should_stop);
  explicit ByteStream(ReadBytes read);

  /// From here on, it gives what the bytes unpack to.
  void unpack(Packing packing);
  /// Appends to `copy` all that is read from here on.
  void keep_in(std::shared_ptr<std::string> copy) { copy_ = std::move(copy); }

  /// The first few hundred bytes, which `read` gives too.
  [[nodiscard]] std::string_view signature() const { return unread_; }
  /// Appends about `bytes` more. False once the stream has ended.
  bool read(std::string& into, std::size_t bytes);
  /// All that is left, for the formats whose index is at the end.
  std::string read_whole();

  /// The size of a regular file that is not packed, or else 0.
  [[nodiscard]] std::size_t plain_size() const { return is_packed_ ? 0 : size_; }
  /// 0 for a pipe.
  [[nodiscard]] double share_read() const;

 private:
  void read_signature();
  bool append(std::string& into, std::size_t bytes);

  ReadBytes read_;
  std::string unread_;
  std::shared_ptr<std::string> copy_;
  std::size_t size_ = 0;
  /// In the file, which an unpacker reads ahead in.
  std::shared_ptr<std::size_t> position_ = std::make_shared<std::size_t>();
  bool is_packed_ = false;
};

std::vector<std::string> zip_members(const SharedBytes& zip);
ByteStream zip_member(const SharedBytes& zip, const std::string& name);

}  // namespace sturdyboost

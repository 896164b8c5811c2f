#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace sturdyboost {

/// A file that no other `LockedFile`, in any process, writes to while this one lives.
class LockedFile {
 public:
  enum class Access : std::uint8_t { kRead, kWrite, kCreate };

  /// Waits for the lock. Throws `InputError` if the file cannot be opened.
  LockedFile(std::filesystem::path path, Access access);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  /// Everything from `offset` on.
  [[nodiscard]] std::string read(std::size_t offset) const;
  /// Puts `bytes` in place of everything from `offset` on, and returns once they are on the disk.
  /// If that fails, the file ends at `offset`.
  void write(std::size_t offset, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace sturdyboost

#include "review/locked_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <sturdyboost/error.hpp>

#include <array>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

namespace sturdyboost {
namespace {

int open_flags(LockedFile::Access access) {
  // Opening a pipe would otherwise wait for its other end.
  constexpr int kAlways = O_CLOEXEC | O_NONBLOCK;
  if (access == LockedFile::Access::kRead) return kAlways | O_RDONLY;
  return kAlways | O_RDWR | (access == LockedFile::Access::kCreate ? O_CREAT : 0);
}

/// Returns why the file cannot be used, or nothing.
std::string take_lock(int descriptor, int kind) {
  struct stat status{};
  if (descriptor < 0 || ::fstat(descriptor, &status) != 0)
    return std::generic_category().message(errno);
  if (!S_ISREG(status.st_mode)) return "it is not an ordinary file";
  while (::flock(descriptor, kind) != 0) {
    if (errno != EINTR) return "it cannot be locked: " + std::generic_category().message(errno);
  }
  return {};
}

bool write_whole(int descriptor, std::size_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::size_t>(written);
  }
  return true;
}

/// A new file outlasts a power cut only once its folder is on the disk too. Not every file system
/// can be asked for that.
void flush_folder_of(const std::filesystem::path& path) {
  std::error_code ignored;
  const int folder =
      ::open(std::filesystem::canonical(path, ignored).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

}  // namespace

LockedFile::LockedFile(std::filesystem::path path, Access access)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), open_flags(access), 0666U)) {
  const std::string fault = take_lock(descriptor_, access == Access::kRead ? LOCK_SH : LOCK_EX);
  if (fault.empty()) return;
  if (descriptor_ >= 0) ::close(descriptor_);
  throw InputError(fmt::format("cannot {} {}: {}", access == Access::kRead ? "read" : "write",
                               path_.string(), fault));
}

LockedFile::~LockedFile() {
  // Closing would not release the lock while a forked child has the descriptor.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

std::string LockedFile::read(std::size_t offset) const {
  std::string bytes;
  std::array<char, 16'384> piece{};
  while (true) {
    const ssize_t count =
        ::pread(descriptor_, piece.data(), piece.size(), static_cast<off_t>(offset + bytes.size()));
    if (count == 0) return bytes;
    if (count > 0) {
      bytes.append(piece.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
    }
  }
}

void LockedFile::write(std::size_t offset, std::string_view bytes) const {
  const auto cut = [&] { return ::ftruncate(descriptor_, static_cast<off_t>(offset)) == 0; };
  if (cut() && write_whole(descriptor_, offset, bytes) && ::fsync(descriptor_) == 0) {
    if (offset == 0) flush_folder_of(path_);
    return;
  }
  const int cause = errno;
  std::ignore = cut();
  throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace sturdyboost

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <sturdyboost/atomic_file.hpp>
#include <sturdyboost/error.hpp>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

[[noreturn]] void refuse_to_write(const fs::path& path, int cause) {
  throw InputError(
      fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(cause)));
}

fs::path real_folder_of(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(fs::absolute(path).parent_path(), absent);
}

/// Such as /dev/fd/1, which /dev/stdout links to: the name of a file that a process has open.
bool names_a_descriptor(const fs::path& path) {
  const fs::path folder = real_folder_of(path);
  return folder == "/dev/fd" ||
         (folder.native().starts_with("/proc/") && folder.filename() == "fd");
}

/// Where symbolic links lead, whether or not a file is there yet.
fs::path end_of_links(const fs::path& given) {
  constexpr int kMostLinks = 40;
  fs::path path = given;
  std::error_code absent;
  for (int links = 0; fs::is_symlink(path, absent) && !names_a_descriptor(path); ++links) {
    if (links == kMostLinks) refuse_to_write(given, ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Whoever opened the file may have written to it, and may write after us.
int join_descriptor(const fs::path& path) {
  const auto number = parse_number(path.filename().native());
  std::error_code absent;
  if (number && fs::exists(path, absent) && real_folder_of(path) == real_folder_of("/dev/fd/0")) {
    return ::fcntl(static_cast<int>(*number), F_DUPFD_CLOEXEC, 0);
  }
  return ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

/// As far as we are allowed to: only the superuser can give a file away.
void copy_ownership(const struct stat& from, int descriptor) {
  std::ignore = ::fchown(descriptor, from.st_uid, static_cast<gid_t>(-1));
  const bool same_group = ::fchown(descriptor, static_cast<uid_t>(-1), from.st_gid) == 0;
  // Another group gets only what everyone had.
  const mode_t as_others = (from.st_mode & 0707U) | ((from.st_mode & 07U) << 3U);
  ::fchmod(descriptor, same_group ? from.st_mode & 0777U : as_others);
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  const fs::path target = end_of_links(path_);
  struct stat existing{};
  const bool exists = ::stat(target.c_str(), &existing) == 0;
  if (names_a_descriptor(target)) {
    descriptor_ = join_descriptor(target);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    // A pipe or device has no contents to lose, and renaming would replace the thing itself.
    descriptor_ = ::open(target.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // Renaming would not respect a file's write protection.
    if (exists && ::access(target.c_str(), W_OK) != 0) refuse_to_write(path_, errno);
    path_ = target;
    draft_ = path_.parent_path() / fmt::format(".sturdyboost-{}", std::random_device()());
    descriptor_ =
        ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600U : 0666U);
    if (exists && descriptor_ >= 0) copy_ownership(existing, descriptor_);
  }
  if (descriptor_ < 0) refuse_to_write(path_, errno);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write(path_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (draft_.empty()) return;
  if (::fsync(descriptor_) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0)
    fail_to_write(path_);
  draft_.clear();
}

}  // namespace sturdyboost

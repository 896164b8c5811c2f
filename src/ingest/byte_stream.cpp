#include "ingest/byte_stream.hpp"

#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <system_error>
#include <utility>

namespace sturdyboost {
namespace {

[[noreturn]] void refuse_unreadable() {
  throw InputError("cannot read it: " + std::generic_category().message(errno));
}

template <class Work>
auto explaining_damage(std::string_view what, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("the {} is damaged or cut off ({})", what, error.what()));
  }
}

class Descriptor {
 public:
  explicit Descriptor(const std::string& path)
      : number_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (number_ < 0) refuse_unreadable();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

}  // namespace

ByteStream::ByteStream(const std::string& path, const std::function<bool()>& should_stop) {
  const auto file = std::make_shared<const Descriptor>(path);
  struct stat status = {};
  const bool is_regular = fstat(file->number(), &status) == 0 && S_ISREG(status.st_mode);
  if (is_regular) size_ = status.st_size;
  read_ = [file, position = position_,
           should_stop = is_regular ? nullptr : should_stop](std::span<char> buffer) {
    while (true) {
      if (should_stop && should_stop()) throw Cancelled();
      const ssize_t count = ::read(file->number(), buffer.data(), buffer.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) refuse_unreadable();
      *position += count;
      return static_cast<std::size_t>(count);
    }
  };
  read_signature();
}

ByteStream::ByteStream(ReadBytes read) : read_(std::move(read)) { read_signature(); }

void ByteStream::unpack(Packing packing) {
  auto from_the_start = [read = std::move(read_),
                         unread = std::exchange(unread_, {})](std::span<char> buffer) mutable {
    if (unread.empty()) return read(buffer);
    const std::size_t count = unread.copy(buffer.data(), buffer.size());
    unread.erase(0, count);
    return count;
  };
  read_ = [read = archiver().unpack(std::move(from_the_start), packing)](std::span<char> buffer) {
    return explaining_damage("compressed file", [&] { return read(buffer); });
  };
  is_packed_ = true;
  read_signature();
}

bool ByteStream::read(std::string& into, std::size_t bytes) {
  const std::size_t start = into.size();
  into += std::exchange(unread_, {});
  const bool has_more = append(into, bytes);
  if (copy_) copy_->append(into, start);
  return has_more;
}

std::string ByteStream::read_whole() {
  constexpr std::size_t kStep = std::size_t{1} << 20;
  constexpr std::size_t kMostGigabytes = 4;
  std::string whole;
  while (read(whole, kStep)) {
    if (whole.size() >> 30U < kMostGigabytes) continue;
    throw InputError(fmt::format(
        "it must be held in memory, but is larger than the limit of {} GB; unpack it to a file",
        kMostGigabytes));
  }
  return whole;
}

double ByteStream::share_read() const {
  return size_ == 0 ? 0.0 : static_cast<double>(*position_) / size_;
}

void ByteStream::read_signature() { append(unread_, 512); }

bool ByteStream::append(std::string& into, std::size_t bytes) {
  std::size_t filled = into.size();
  into.resize(filled + bytes);
  while (filled < into.size()) {
    const std::size_t count = read_(std::span(into).subspan(filled));
    if (count == 0) {
      // A terminal would wait for more if it were asked again.
      read_ = [](std::span<char> /*buffer*/) { return std::size_t{0}; };
      break;
    }
    filled += count;
  }
  const bool is_full = filled == into.size();
  into.resize(filled);
  return is_full;
}

std::vector<std::string> zip_members(const SharedBytes& zip) {
  const Archiver& zips = archiver();
  return explaining_damage("zip archive", [&] { return zips.list_zip(zip); });
}

ByteStream zip_member(const SharedBytes& zip, const std::string& name) {
  const auto read = explaining_damage("zip archive", [&] { return archiver().unzip(zip, name); });
  return ByteStream([read](std::span<char> buffer) {
    return explaining_damage("zip archive", [&] { return read(buffer); });
  });
}

}  // namespace sturdyboost

#include "review/review_log.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <system_error>

#include "support/wording.hpp"

namespace sturdyboost {
namespace {

/// Without its end, which a copy by way of Windows may have changed.
std::string_view bare_line(std::string_view line) {
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// With its end, if it has one.
std::string_view first_line(std::string_view bytes) {
  return bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
}

void check_heading(std::string_view line, const std::string& name) {
  if (bare_line(line) == bare_line(kStateHeading) || kStateHeading.starts_with(line)) return;
  const std::string_view start = kStateHeading.substr(0, kStateHeading.rfind(' ') + 1);
  if (!line.starts_with(start)) throw InputError(name + " is not the state file of a review");
  throw InputError(
      fmt::format("{} has version {} of the state file, which needs a newer sturdyboost", name,
                  printable(shortened(bare_line(line.substr(start.size())), 20))));
}

/// A killed writer leaves a line without its end, and a power cut may leave zeros in one.
bool is_cut_off(std::string_view last_line) {
  return !is_intact(bare_line(last_line)) &&
         (!last_line.ends_with('\n') || last_line.find('\0') != std::string_view::npos);
}

}  // namespace

void ReviewLog::take_in(std::string_view bytes, const std::string& name) {
  std::string_view heading;
  if (text_.empty()) {
    heading = first_line(bytes);
    check_heading(heading, name);
    bytes.remove_prefix(heading.size());
  }
  while (!bytes.empty()) {
    const std::string_view line = first_line(bytes);
    bytes.remove_prefix(line.size());
    if (bytes.empty() && is_cut_off(line)) return;
    if (!bare_line(line).empty() || text_.empty()) take_in_line(bare_line(line), name);
    text_.append(std::exchange(heading, {})).append(line);
  }
}

void ReviewLog::take_in_line(std::string_view line, const std::string& name) {
  bool describes_data = false;
  try {
    const ReviewRecord record = parse_record(line);
    describes_data = std::holds_alternative<DataRecord>(record);
    ledger_.apply(record);
  } catch (const InputError& fault) {
    if (describes_data)
      throw InputError(fmt::format("{} does not belong to this data: {}", name, fault.what()));
    const auto number = std::max<std::ptrdiff_t>(std::ranges::count(text_, '\n'), 1) + 1;
    throw InputError(
        fmt::format("line {} of {} is damaged: {}. Restore the file, or keep a copy and delete "
                    "from that line on",
                    number, name, fault.what()));
  }
}

void ReviewLog::open(const std::filesystem::path& path) {
  std::error_code absent;
  if (std::filesystem::exists(path, absent)) {
    take_in(LockedFile(path, LockedFile::Access::kRead).read(0), path.string());
  } else if (!std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(),
                                            absent)) {
    throw InputError(fmt::format("cannot write {}: there is no such folder", path.string()));
  }
  keep_in(path);
}

void ReviewLog::catch_up(const LockedFile& file) {
  // Enough to hold a checksum or a good part of a record, and so to tell another file from ours.
  constexpr std::size_t kOverlap = 4096;
  const std::size_t overlap = std::min(text_.size(), kOverlap);
  const std::string bytes = file.read(text_.size() - overlap);
  const std::string name = path_.value().string();
  if (!bytes.starts_with(std::string_view(text_).substr(text_.size() - overlap))) {
    throw InputError(name +
                     " was replaced or cut short while the review was open; save the review "
                     "under another name");
  }
  take_in(std::string_view(bytes).substr(overlap), name);
}

bool ReviewLog::refresh() {
  const std::size_t known = text_.size();
  if (path_) catch_up(LockedFile(*path_, LockedFile::Access::kRead));
  return text_.size() > known;
}

void ReviewLog::add(const std::function<std::optional<ReviewRecord>()>& make) {
  std::optional<LockedFile> file;
  if (path_) {
    file.emplace(*path_, text_.empty() ? LockedFile::Access::kCreate : LockedFile::Access::kWrite);
    catch_up(*file);
  }
  const std::optional<ReviewRecord> record = make();
  if (!record) return;
  std::string bytes(text_.empty() ? kStateHeading : text_.ends_with('\n') ? "" : "\n");
  bytes += to_line(*record);
  if (file) file->write(text_.size(), bytes);
  ledger_.apply(*record);
  text_ += bytes;
}

void ReviewLog::save(const std::filesystem::path& path) const {
  const LockedFile file(path, LockedFile::Access::kCreate);
  const std::string held = file.read(0);
  if (text_.starts_with(held)) return file.write(held.size(), text_.substr(held.size()));
  std::error_code absent;
  if (path_ && std::filesystem::equivalent(*path_, path, absent) && held.starts_with(text_)) return;
  throw InputError(path.string() +
                   " holds something that this review does not, which would be lost; give another "
                   "name, or delete it first");
}

}  // namespace sturdyboost

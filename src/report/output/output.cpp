#include "report/output/output.hpp"

#include "report/output/interrupt.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <unistd.h>
#include <filesystem>
#include <set>
#include <system_error>

namespace sturdyboost {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFlushBytes = std::size_t{1} << 16;

bool is_same_file(const fs::path& output, const std::string& input) {
  std::error_code absent;
  return fs::is_regular_file(output, absent) &&
         fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent);
}

void check_creatable(const fs::path& path) {
  std::error_code absent;
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), reason));
  };
  if (fs::is_directory(path, absent)) refuse("it is a folder");
  if (fs::exists(path, absent)) return;
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder, absent)) refuse("its folder does not exist");
  if (access(folder.c_str(), W_OK) != 0) refuse("its folder is not writable");
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs,
                   const std::vector<std::string>& inputs) {
  std::set<fs::path> taken;
  for (const auto& output : outputs) {
    if (output.empty()) continue;
    std::error_code unresolved;
    if (!taken.insert(fs::weakly_canonical(fs::absolute(output), unresolved)).second) {
      throw InputError(output + " is named for two outputs; give each its own path");
    }
    if (output == "-") continue;
    for (const auto& input : inputs) {
      if (!is_same_file(output, input)) continue;
      throw InputError(output + " is an input, and would be lost; give the output another path");
    }
    check_creatable(output);
  }
}

Output::Output(const std::string& path, Console& console) : console_(&console) {
  if (!is_standard_stream(path)) file_.emplace(path);
}

void Output::write(std::string_view text) {
  pending_ += text;
  if (pending_.size() >= kFlushBytes) flush();
}

void Output::commit() {
  flush();
  if (file_) file_->commit();
}

void Output::flush() {
  if (pending_.empty()) return;
  stop_if_interrupted();
  if (file_) {
    file_->write(pending_);
  } else {
    console_->print(pending_);
  }
  pending_.clear();
}

void OutputSet::commit() {
  for (Output& file : files_) file.flush();
  for (Output& file : files_) file.commit();
}

void write_file(const std::string& path, std::string_view text, Console& console) {
  Output output(path, console);
  output.write(text);
  output.commit();
}

}  // namespace sturdyboost

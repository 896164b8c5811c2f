#include "report/output/console.hpp"

#include "report/output/interrupt.hpp"
#include "support/wording.hpp"

#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace sturdyboost {

Console::Console(const CommonOptions& options)
    : options_(options), progress_(!options.quiet && isatty(STDERR_FILENO) == 1) {}

Runtime Console::runtime() {
  return {.threads = options_.threads,
          .on_progress = [this](const Progress& progress) { progress_.update(progress); },
          .should_stop = interrupted};
}

void Console::print(std::string_view text) {
  progress_.clear();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void Console::inform(std::string_view line) {
  if (!options_.quiet) say("", line);
}

void Console::note(std::string_view line) { say("note: ", line); }

void Console::say(std::string_view prefix, std::string_view line) {
  progress_.clear();
  std::fputs(fmt::format("{}{}\n", prefix, printable(line)).c_str(), stderr);
}

}  // namespace sturdyboost

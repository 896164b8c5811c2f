#pragma once

#include "ingest/listener.hpp"
#include "report/output/progress_bar.hpp"

#include <sturdyboost/runtime.hpp>

#include <cstdint>
#include <string_view>

namespace sturdyboost {

/// The options that every command takes.
struct CommonOptions {
  std::uint64_t seed = 0;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

/// A command's link with its user. Results go to standard output, all else to standard error.
class Console final : public Listener {
 public:
  explicit Console(const CommonOptions& options);

  [[nodiscard]] const CommonOptions& options() const { return options_; }
  /// Uses the threads asked for, draws progress, and stops on Ctrl-C.
  [[nodiscard]] Runtime runtime() override;

  /// Writes `text` to standard output as it is.
  void print(std::string_view text);
  /// One line about how the job is going, which `--quiet` hides.
  void inform(std::string_view line) override;
  /// One line that bears on the result, and so is always shown.
  void note(std::string_view line) override;

 private:
  void say(std::string_view prefix, std::string_view line);

  CommonOptions options_;
  ProgressBar progress_;
};

}  // namespace sturdyboost

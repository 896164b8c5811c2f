#pragma once

#include "report/output/console.hpp"

#include <sturdyboost/atomic_file.hpp>

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Call before any work. Refuses an output that is one of the inputs (standard input included, as
/// "-"), that is given twice, or that cannot be created. Empty paths are passed over.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

/// A file that appears whole on `commit` or not at all; or, for "" and "-", standard output.
class Output {
 public:
  Output(const std::string& path, Console& console);

  void write(std::string_view text);
  void flush();
  void commit();

 private:
  Console* console_;
  std::optional<AtomicFile> file_;
  std::string pending_;
};

/// Outputs of which none replaces its file until all are written.
class OutputSet {
 public:
  explicit OutputSet(Console& console) : console_(&console) {}

  Output& open(const std::string& path) { return files_.emplace_back(path, *console_); }
  void commit();

 private:
  Console* console_;
  std::list<Output> files_;
};

inline bool is_standard_stream(std::string_view path) { return path.empty() || path == "-"; }

void write_file(const std::string& path, std::string_view text, Console& console);

}  // namespace sturdyboost

#pragma once

#include "report/output/console.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sturdyboost {

/// One option or positional argument, bound to the variable that receives its value.
struct Argument {
  /// A `bool` is a flag. A vector may be given many times.
  using Target = std::variant<bool*, int*, std::uint64_t*, double*, std::string*,
                              std::optional<std::uint64_t>*, std::optional<double>*,
                              std::vector<std::string>*, std::vector<double>*>;

  /// "-o,--output" for an option, "DATA" for a positional argument.
  std::string names;
  Target target;
  /// What the help calls the value, such as "FILE".
  std::string value_name;
  std::string help;
  bool required = false;
  /// Whether one value may be a list, as in "a,b".
  bool comma_separated = false;
  std::vector<std::string> choices = {};
};

/// Arguments under one heading of the help.
struct ArgumentGroup {
  std::string heading;
  std::vector<Argument> arguments;
};

struct Usage {
  std::string name;
  std::string summary;
  /// Examples and details, shown below the options.
  std::string footer;
  std::vector<ArgumentGroup> groups;
};

/// A subcommand. It only describes its arguments, so that the parser is compiled once.
///
/// `run` throws `InputError` for wrong input or usage.
class Command {
 public:
  virtual ~Command() = default;
  /// `--seed`, `--threads`, `--json` and `--quiet` are added to every command: see `Console`.
  virtual Usage usage() = 0;
  virtual void run(Console& console) = 0;
};

}  // namespace sturdyboost

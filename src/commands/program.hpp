#pragma once

#include "commands/command.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

namespace sturdyboost {

inline constexpr const char* kProgramSummary =
    "Boosted trees for tables whose labels are partly wrong.";
inline constexpr const char* kProgramFooter =
    "For a command's options and examples, run: sturdyboost COMMAND --help";

/// Fills in the variables that the arguments are bound to, and returns which command was named.
/// Returns nothing after printing the help or the version. Throws `InputError` for wrong usage.
using ParseArguments = std::function<std::optional<std::size_t>(std::span<const Usage>)>;

/// The whole of the `sturdyboost` program, but for the host's parser. It takes over the process's
/// signals, reports any failure, and returns the exit status.
int run_program(const ParseArguments& parse);

}  // namespace sturdyboost

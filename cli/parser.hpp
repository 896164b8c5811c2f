#pragma once

#include "commands/command.hpp"

#include <optional>
#include <span>

namespace sturdyboost {

/// The native `ParseArguments`.
std::optional<std::size_t> parse_arguments(std::span<const Usage> commands, int argc, char** argv);

}  // namespace sturdyboost

#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace sturdyboost {

/// The cores that this process may run on, or as many as its container's CPU quota keeps busy.
std::size_t available_cores();

/// The tightest CPU quota of the process's control group and those above it, in cores, rounded up.
/// `root` is the folder that holds `proc` and `sys`.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root);

}  // namespace sturdyboost

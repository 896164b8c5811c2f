#include "support/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>

namespace sturdyboost {
namespace {

std::size_t allowed_cores() {
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Version 2 of control groups has both numbers in one file. No limit is "max" there, and -1 in
/// version 1.
std::optional<std::size_t> quota_of_group(const std::filesystem::path& folder) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(folder / "cpu.max") >> quota >> period;
  std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
  std::ifstream(folder / "cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  std::optional<std::size_t> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "number:controllers:group". Version 2 names no controllers.
  for (std::string number, controllers, group; std::getline(memberships, number, ':') &&
                                               std::getline(memberships, controllers, ':') &&
                                               std::getline(memberships, group);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    // A container may see its own group at the top, so every level counts.
    for (const std::filesystem::path& level : std::filesystem::path(group)) {
      folder /= level.relative_path();
      const auto quota = quota_of_group(folder);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

std::size_t available_cores() {
  // Reading the files takes longer than predicting a row.
  static const std::size_t quota = cpu_quota("/").value_or(SIZE_MAX);
  return std::min(allowed_cores(), quota);
}

}  // namespace sturdyboost

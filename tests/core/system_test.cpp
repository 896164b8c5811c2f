// What the library asks of the operating system: files and cores.

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>
#include <sturdyboost/atomic_file.hpp>
#include <sturdyboost/error.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "support/cores.hpp"

namespace sturdyboost {
namespace {

namespace fs = std::filesystem;

class InAFolder : public testing::Test {
 protected:
  InAFolder() { fs::create_directories(folder); }
  ~InAFolder() override { fs::remove_all(folder); }

  void put(const fs::path& name, const std::string& text) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }
  [[nodiscard]] std::string text_in(const fs::path& name) const {
    std::ifstream file(folder / name);
    return {std::istreambuf_iterator(file), {}};
  }
  void replace(const fs::path& name, std::string_view text) const {
    AtomicFile file(folder / name);
    file.write(text);
    file.commit();
  }

  fs::path folder = fs::path(testing::TempDir()) / ("sturdyboost-" + std::to_string(getpid()));
};
using OutputFile = InAFolder;
using CpuQuota = InAFolder;

TEST_F(OutputFile, KeepsItsModeWhateverTheMask) {
  const mode_t mask = umask(077);
  for (const unsigned mode : {0664U, 0600U, 0755U}) {
    put("file", "old");
    fs::permissions(folder / "file", static_cast<fs::perms>(mode));
    replace("file", "new");
    EXPECT_EQ(fs::status(folder / "file").permissions(), static_cast<fs::perms>(mode));
  }
  umask(mask);
}

TEST_F(OutputFile, IsWrittenAtTheEndOfItsLinksEvenIfNothingIsThereYet) {
  fs::create_directory(folder / "models");
  fs::create_symlink("models/latest", folder / "model");
  fs::create_symlink("second", folder / "models/latest");
  for (const char* text : {"created", "replaced"}) {
    replace("model", text);
    EXPECT_EQ(text_in("models/second"), text);
    EXPECT_TRUE(fs::is_symlink(folder / "model") && fs::is_symlink(folder / "models/latest"));
  }
}

TEST_F(OutputFile, IsRefusedIfItsLinksFormALoop) {
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THROW(replace("loop", "text"), InputError);
  EXPECT_TRUE(fs::is_symlink(folder / "loop"));
}

TEST_F(OutputFile, NamedByADescriptorTakesItsTurnAmongOtherWriters) {
  for (const int appends : {O_APPEND, 0}) {
    const int log = open((folder / "log").c_str(), O_WRONLY | O_CREAT | O_TRUNC | appends, 0600);
    ASSERT_EQ(write(log, "before ", 7), 7);
    replace("/dev/fd/" + std::to_string(log), "ours");
    ASSERT_EQ(write(log, " after", 6), 6);
    close(log);
    EXPECT_EQ(text_in("log"), "before ours after");
  }
}

TEST_F(CpuQuota, IsTheTightestOnTheWayToTheProcesssGroup) {
  EXPECT_EQ(cpu_quota(folder), std::nullopt);
  put("proc/self/cgroup", "0::/pod/job\n");
  put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/neighbour/cpu.max", "100000 100000\n");
  EXPECT_EQ(cpu_quota(folder), std::nullopt);
  put("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota(folder), 3U);
  put("sys/fs/cgroup/pod/job/cpu.max", "10000 100000\n");
  EXPECT_EQ(cpu_quota(folder), 1U);
}

TEST_F(CpuQuota, IsFoundAtTheTopOfAContainersFirstVersionGroups) {
  put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(folder), std::nullopt);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(cpu_quota(folder), 4U);
}

}  // namespace
}  // namespace sturdyboost

// A review's state file is either refused, or gives answers to rows that exist and a sound count.

#include "require.hpp"
#include "review/error_count.hpp"
#include "review/review_log.hpp"

#include <sturdyboost/error.hpp>

#include <fmt/format.h>
#include <boost/crc.hpp>
#include <cstdint>
#include <sstream>

namespace sturdyboost {
namespace {

constexpr std::size_t kRows = 60;

/// The data that the seeds are of, as in tests/python/test_review_state.py.
Dataset reviewed_data() {
  std::vector<double> numbers;
  std::vector<std::string> labels;
  std::vector<std::string> names;
  for (std::size_t row = 0; row < kRows; ++row) {
    numbers.push_back(static_cast<double>(row % 20) / 4);
    labels.emplace_back(row % 20 < 10 ? "low" : "high");
    names.push_back(fmt::format("r{}", row));
  }
  return {.features = Table({Column::numbers("x", numbers)}),
          .labels = Labels::from_text(labels),
          .ids = Column::text("id", names)};
}

/// Left as they are, the checksums would turn away nearly every mutation.
std::string with_right_checksums(const std::string& file) {
  constexpr std::size_t kDigits = 8;
  std::istringstream lines(file);
  std::string mended;
  for (std::string line; std::getline(lines, line);) {
    if (line.size() > kDigits && line[kDigits] == ' ') {
      boost::crc_32_type crc;
      crc.process_bytes(line.data() + kDigits + 1, line.size() - kDigits - 1);
      line.replace(0, kDigits, fmt::format("{:08x}", crc.checksum()));
    }
    mended += line + (lines.eof() ? "" : "\n");
  }
  return mended;
}

void check(const std::string& file) {
  static const Dataset data = reviewed_data();
  ReviewLog log(data);
  try {
    log.take_in(with_right_checksums(file), "state");
  } catch (const InputError&) {
    return;
  }
  const Ledger& ledger = log.ledger();
  for (const SignedAnswer& answer : ledger.answers())
    require(answer.row < kRows && answer.label < std::ssize(ledger.classes()));
  const ErrorCount count(ledger);
  require(count.checked + ledger.pending().size() + ledger.pool().size() == kRows);
  require(ledger.conflicts().size() <= count.checked);
  require(static_cast<double>(count.found) <= count.interval[0] &&
          count.interval[0] <= count.estimate);
  require(count.estimate <= count.interval[1] && count.interval[1] <= count.anytime_most);
  require(count.anytime_most <= kRows);
}

}  // namespace
}  // namespace sturdyboost

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sturdyboost::check({reinterpret_cast<const char*>(data), size});
  return 0;
}

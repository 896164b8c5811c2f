// A study reuses a finished cell while its method's revision is the same, so a method that now
// predicts otherwise than in the last release must have a higher one.

#include <gtest/gtest.h>

#include <cmath>

#include "methods/method.hpp"
#include "samples.hpp"

namespace sturdyboost {
namespace {

struct ReleasedMethod {
  std::string name;
  std::uint64_t revision;
  double sum_of_squared_chances;
};

/// As of 0.1.0. Each release brings this up to date.
std::vector<ReleasedMethod> released_methods() {
  return {
      {"sturdy", 0, 145.227751371},         {"noise-aware", 0, 100.450540397},
      {"logitboost", 0, 104.390505023},     {"adaboost", 0, 101.763390104},
      {"gentleboost", 0, 104.041516629},    {"madaboost", 0, 100.116611809},
      {"hingeboost", 0, 80.414777865},      {"robustboost", 0, 106.620159193},
      {"brownboost", 0, 102.305799718},     {"boost-by-majority", 0, 108.852258513},
      {"adaboost-reg", 0, 103.524913633},   {"weightboost", 0, 98.581697301},
      {"margin-peeling", 0, 103.929800149}, {"wm-peeling", 0, 123.445655100},
      {"martingale", 0, 100.974348584},     {"mmm", 0, 96.681286003},
  };
}

TEST(Revisions, AMethodOfAReleasedRevisionPredictsAsItDidThen) {
  const Dataset data = samples::with_flips(twonorm(300, 4), 0.2);
  for (const ReleasedMethod& released : released_methods()) {
    if (find_method(released.name).revision > released.revision) continue;
    const Matrix chances =
        samples::fit(data, released.name, {{"rounds", 21}}).probabilities(data.features);
    double sum = 0;
    for (std::size_t row = 0; row < data.rows(); ++row) sum += std::pow(chances.row(row)[1], 2);
    EXPECT_NEAR(sum, released.sum_of_squared_chances, 1e-8)
        << released.name << " has changed: raise its revision in src/methods";
  }
}

}  // namespace
}  // namespace sturdyboost

// Fails one allocation after another. Under the address sanitizer, each leak or double free on the
// way out is a failure.

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <new>
#include <tuple>
#include <utility>

#include "samples.hpp"

namespace {

/// The allocation that takes this from 1 to 0 fails. At 0 none does.
thread_local std::size_t allocations_left = 0;

void* allocate_or_fail(std::size_t bytes, std::size_t alignment) {
  void* memory = nullptr;
  const bool fails = allocations_left == 1;
  if (allocations_left > 0) --allocations_left;
  if (fails || posix_memalign(&memory, alignment, bytes) != 0) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t bytes) { return allocate_or_fail(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate_or_fail(bytes, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace sturdyboost {
namespace {

/// Returns how many runs ended in `std::bad_alloc`. Long jobs are sampled ever more thinly.
std::size_t fail_each_allocation(const std::function<void()>& job) {
  job();  // Whatever is built on first use is not part of the job.
  std::size_t failures = 0;
  for (std::size_t doomed = 1;; doomed += 1 + doomed / 500) {
    allocations_left = doomed;
    try {
      job();
    } catch (const std::bad_alloc&) {
      ++failures;
    }
    if (std::exchange(allocations_left, 0) > 0) return failures;
  }
}

TEST(OutOfMemory, EndsTrainingWithAnException) {
  const Dataset data = samples::mixed(30, 3);
  const std::vector<std::pair<std::string, Options>> fits{
      {"adaboost", {{"rounds", 2}}},
      {"logitboost", {{"rounds", 2}}},
      {"weightboost", {{"rounds", 1}, {"calibrate", false}}},
      {"brownboost", {{"rounds", 1}, {"epsilon", 0.1}, {"calibrate", false}}},
      {"mmm", {{"rounds", 2}, {"flip_rate", 0.0}, {"calibrate", false}}},
      {"martingale", {{"rounds", 2}, {"flip_rate", 0.0}, {"calibrate", false}}},
      {"margin-peeling", {{"rounds", 1}, {"peel_rounds", 1}, {"calibrate", false}}}};
  for (const auto& fit : fits) {
    EXPECT_GT(fail_each_allocation([&] { samples::fit(data, fit.first, fit.second); }), 100U)
        << fit.first;
  }
}

TEST(OutOfMemory, EndsPredictionWithAnException) {
  const Dataset data = samples::mixed(100, 3);
  const Model model = samples::fit(data, "logitboost", {{"rounds", 2}});
  const auto predict = [&] {
    Stages stages = model.stages(data.features, {1});
    stages.next();
    std::ignore = model.probabilities(data.features, {1});
    std::ignore = model.explain(data.features, {1});
  };
  EXPECT_GT(fail_each_allocation(predict), 10U);
}

}  // namespace
}  // namespace sturdyboost

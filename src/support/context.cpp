#include "support/context.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <optional>
#include <string>
#include <thread>

#include "support/cores.hpp"
#include "support/thread_pool.hpp"

namespace sturdyboost {

class Context::Job {
 public:
  explicit Job(Runtime runtime) : runtime_(std::move(runtime)) {
    constexpr int kMostThreads = 1024;
    if (runtime_.threads < 0 || runtime_.threads > kMostThreads) {
      throw OptionError("threads", fmt::format("must be from 0 (all cores) to {}, got {}",
                                               kMostThreads, runtime_.threads));
    }
  }

  ThreadPool& pool() {
    if (!pool_) {
      const auto asked = static_cast<std::size_t>(runtime_.threads);
      pool_.emplace(asked > 0 ? asked : available_cores(), [this] { checkpoint(); });
    }
    return *pool_;
  }

  void advance(const char* stage, double share) {
    stage_ = stage;
    done_ += share;
  }

  void checkpoint() {
    if (std::this_thread::get_id() == caller_ && Clock::now() >= next_report_) report();
    if (stopped_) throw Cancelled();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void report() {
    next_report_ = Clock::now() + std::chrono::milliseconds(50);
    try {
      if (runtime_.on_progress) runtime_.on_progress({stage_.load(), std::min(1.0, done_.load())});
      if (runtime_.should_stop && runtime_.should_stop()) throw Cancelled();
    } catch (...) {
      stopped_ = true;  // Whatever a callback throws, the other threads must stop too.
      throw;
    }
  }

  Runtime runtime_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_report_;
  std::atomic<const char*> stage_ = "starting";
  std::atomic<double> done_ = 0.0;
  std::atomic<bool> stopped_ = false;
  std::optional<ThreadPool> pool_;
};

Context::Context(const Runtime& runtime) : job_(std::make_shared<Job>(runtime)) {}

std::size_t Context::threads() const { return single_threaded_ ? 1 : job_->pool().threads(); }

void Context::run_in_pool(std::size_t count, const std::function<void(std::size_t)>& task) const {
  job_->pool().run(count, task);
}

void Context::run_parts(std::size_t count, bool side_by_side,
                        const std::function<void(std::size_t, const Context&)>& part) const {
  const Context each = portion(1.0 / static_cast<double>(std::max<std::size_t>(count, 1)));
  if (side_by_side && count > 1 && team_ == nullptr) {
    parallel_for(count, [&, alone = each.single_threaded()](std::size_t i) { part(i, alone); });
  } else {
    for (std::size_t i = 0; i < count; ++i) part(i, each);
  }
}

Context Context::portion(double share, const char* stage) const {
  Context result = *this;
  result.share_ *= share;
  if (stage != nullptr) result.stage_ = stage;
  return result;
}

Context Context::single_threaded() const {
  Context result = *this;
  result.single_threaded_ = true;
  return result;
}

Context Context::with_team(std::shared_ptr<const Team> team) const {
  Context result = *this;
  result.team_ = std::move(team);
  return result;
}

void Context::collect_over_team(std::span<double> values) const {
  if (team_ == nullptr) return;
  std::vector<std::int64_t> bits(values.size());
  std::ranges::transform(values, bits.begin(),
                         [](double value) { return std::bit_cast<std::int64_t>(value); });
  sum_over_team(bits);
  std::ranges::transform(bits, values.begin(),
                         [](std::int64_t sum) { return std::bit_cast<double>(sum); });
}

double Context::max_over_team(double value) const {
  if (team_ == nullptr) return value;
  std::vector<double> each(team_->workers);
  each[team_->worker] = value;
  collect_over_team(each);
  return std::ranges::max(each);
}

void Context::checkpoint() const { job_->checkpoint(); }

Meter::Meter(const Context& context, std::size_t steps)
    : context_(context),
      share_per_step_(context.share_ / static_cast<double>(std::max<std::size_t>(steps, 1))),
      steps_left_(steps) {}

Meter::~Meter() {
  context_.job_->advance(context_.stage_, share_per_step_ * static_cast<double>(steps_left_));
}

void Meter::step() {
  if (steps_left_ > 0) {
    --steps_left_;
    context_.job_->advance(context_.stage_, share_per_step_);
  }
  context_.checkpoint();
}

}  // namespace sturdyboost

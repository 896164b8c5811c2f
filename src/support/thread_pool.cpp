#include "support/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace sturdyboost {
namespace {

using namespace std::chrono_literals;

/// Waits briefly without sleeping: the next loop of a tree is usually microseconds away.
template <class Condition>
bool spin_until(const Condition& condition) {
  if (condition()) return true;
  const auto deadline = std::chrono::steady_clock::now() + 300us;
  while (std::chrono::steady_clock::now() < deadline) {
    for (int attempt = 0; attempt < 2000; ++attempt) {
      if (condition()) return true;
    }
    std::this_thread::yield();
  }
  return false;
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads, std::function<void()> while_waiting)
    : lanes_(threads), while_waiting_(std::move(while_waiting)) {}

ThreadPool::~ThreadPool() {
  closing_ = true;
  ++loops_;
  wake_sleepers();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  while (helpers_.size() + 1 < std::min(threads(), count)) {
    helpers_.emplace_back([this, lane = helpers_.size() + 1] { serve(lane); });
  }
  task_ = &task;
  unfinished_ = count;
  for (std::size_t lane = 0; lane < threads(); ++lane) {
    const std::size_t begin = count * lane / threads();
    lanes_[lane].end = count * (lane + 1) / threads();
    lanes_[lane].left = static_cast<std::int64_t>(lanes_[lane].end - begin);
  }
  ++loops_;
  wake_sleepers();
  drain(0);

  const auto finished = [this] { return unfinished_ == 0; };
  while (!spin_until(finished)) {
    attempt(while_waiting_);
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait_for(lock, 50ms, finished);
    --sleepers_;
  }
  if (failed_.exchange(false)) std::rethrow_exception(failure_);
}

void ThreadPool::serve(std::size_t lane) {
  std::uint64_t served = 0;
  const auto has_work = [&] { return loops_ != served; };
  while (true) {
    if (!spin_until(has_work)) {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      changed_.wait(lock, has_work);
      --sleepers_;
    }
    served = loops_;
    if (closing_) return;
    drain(lane);
    if (unfinished_ == 0) wake_sleepers();
  }
}

// A thread reads the loop's state only while it holds a task, so a late one does no harm.
void ThreadPool::drain(std::size_t first_lane) {
  for (std::size_t step = 0; step < threads(); ++step) {
    Lane& lane = lanes_[(first_lane + step) % threads()];
    while (lane.left > 0) {
      const std::int64_t left = lane.left--;
      if (left <= 0) break;
      const std::size_t index = lane.end - static_cast<std::size_t>(left);
      if (!failed_) attempt([this, index] { (*task_)(index); });
      --unfinished_;
    }
  }
}

void ThreadPool::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
}

void ThreadPool::wake_sleepers() {
  if (sleepers_ == 0) return;
  const std::scoped_lock lock(mutex_);
  changed_.notify_all();
}

}  // namespace sturdyboost

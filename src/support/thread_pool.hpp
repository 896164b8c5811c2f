#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace sturdyboost {

/// Runs loops on the calling thread and its helpers, with about a microsecond of overhead.
///
/// A pool lives for one job and starts its threads at the first loop, so none is left to break a
/// `fork`. Each thread takes the same stretch of every loop, which keeps that data in its cache,
/// and then steals what the others have not begun.
class ThreadPool {
 public:
  /// `while_waiting` runs on the calling thread whenever it has waited for some time.
  ThreadPool(std::size_t threads, std::function<void()> while_waiting);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] std::size_t threads() const { return lanes_.size(); }

  /// Calls `task(i)` for each i below `count`. If one throws, the tasks not yet begun are skipped
  /// and the exception is rethrown here. Not for use from within a task.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  struct alignas(64) Lane {
    std::atomic<std::int64_t> left = 0;
    std::size_t end = 0;
  };

  void serve(std::size_t lane);
  void drain(std::size_t first_lane);
  void attempt(const std::function<void()>& work);
  void wake_sleepers();

  std::vector<Lane> lanes_;
  std::function<void()> while_waiting_;
  std::vector<std::thread> helpers_;
  const std::function<void(std::size_t)>* task_ = nullptr;
  std::atomic<std::uint64_t> loops_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace sturdyboost

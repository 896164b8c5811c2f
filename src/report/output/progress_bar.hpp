#pragma once

#include <sturdyboost/runtime.hpp>

#include <chrono>

namespace sturdyboost {

/// One line on standard error, with the time left. A quick job never shows it.
class ProgressBar {
 public:
  explicit ProgressBar(bool enabled) : enabled_(enabled) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// A fraction below the last one starts a new job.
  void update(const Progress& progress);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool visible_ = false;
  Clock::time_point started_;
  Clock::time_point next_draw_;
  /// Above 0 for a resumed job, whose earlier work says nothing of the pace.
  double first_fraction_ = 0.0;
  double last_fraction_ = 2.0;
};

}  // namespace sturdyboost

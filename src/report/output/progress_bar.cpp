#include "report/output/progress_bar.hpp"

#include "support/wording.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace sturdyboost {
namespace {

using namespace std::chrono_literals;

constexpr int kBarWidth = 24;

std::string duration_text(double seconds) {
  if (seconds < 90) return fixed(std::ceil(seconds), 0) + " s";
  if (seconds < 90 * 60) return fixed(seconds / 60, 0) + " min";
  return fixed(seconds / 3600, 1) + " h";
}

}  // namespace

void ProgressBar::update(const Progress& progress) {
  if (!enabled_) return;
  const auto now = Clock::now();
  const double fraction = std::clamp(progress.fraction, 0.0, 1.0);
  if (fraction < last_fraction_) {
    started_ = now;
    next_draw_ = now + 300ms;
    first_fraction_ = fraction;
  }
  last_fraction_ = fraction;
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;

  std::string bar(static_cast<std::size_t>(fraction * kBarWidth), '#');
  bar.resize(kBarWidth, '.');
  std::string line = fmt::format("[{}] {}", bar, percent(fraction, 0));
  if (const double done = fraction - first_fraction_; done > 0.005) {
    const double elapsed = std::chrono::duration<double>(now - started_).count();
    line += fmt::format(", {} left", duration_text(elapsed * (1 - fraction) / done));
  }
  // Wrapping is off meanwhile: a line that wrapped could not be drawn over.
  std::fprintf(stderr, "\r\x1b[?7l%s  %s\x1b[K\x1b[?7h", line.c_str(),
               printable(progress.stage).c_str());
  visible_ = true;
}

void ProgressBar::clear() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
  visible_ = false;
}

}  // namespace sturdyboost

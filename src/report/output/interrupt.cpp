#include "report/output/interrupt.hpp"

#include <sturdyboost/error.hpp>

#include <atomic>
#include <csignal>

namespace sturdyboost {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { received_signal = signal; };
  // Without SA_RESTART, a read that waits on a pipe returns.
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  for (const int signal : {SIGHUP, SIGPIPE, SIGXCPU}) {
    // Those that the caller ignores, as `nohup` does, stay ignored.
    struct sigaction inherited = {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // Passing a limit on file size is then a failed write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return received_signal != 0; }

void stop_if_interrupted() {
  if (interrupted()) throw Cancelled();
}

void resend_interrupt() { std::raise(received_signal); }

}  // namespace sturdyboost

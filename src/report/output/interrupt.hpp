#pragma once

namespace sturdyboost {

/// Turns Ctrl-C and its kin into a request to stop, so that unfinished files are cleared away.
/// The same signal a second time ends the process at once.
void catch_interrupts();

bool interrupted();
/// Throws `Cancelled` once a signal has arrived.
void stop_if_interrupted();

/// Ends the process by the signal that arrived, which is how a shell learns to stop its script.
void resend_interrupt();

}  // namespace sturdyboost

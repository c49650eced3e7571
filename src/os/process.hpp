// This process, and the signals that reach its threads.
#pragma once

#include <csignal>
#include <cstdint>

namespace pqwrap::os {

// A forked child has another number than its parent.
[[nodiscard]] std::int64_t process_number();

// Keeps signals from this thread for as long as it lives. They arrive afterwards.
class SignalsBlocked {
 public:
  enum class Which : std::uint8_t { all, terminal_stops };

  explicit SignalsBlocked(Which which = Which::all);
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked();

 private:
  sigset_t before_{};
};

}  // namespace pqwrap::os

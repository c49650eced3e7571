#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>

#include "base/limits.hpp"

namespace pqwrap::messaging {

// Held keys are numbered in the order in which they were held.
using Ticket = std::uint64_t;
using RunningTime = std::chrono::steady_clock::duration;

// Ages held keys by how long this host has run since it met them. The timer dies with the host, so
// no time passes for keys that a crash left behind.
class HoldTimer {
 public:
  // Starts the time of `ticket` and of all before it.
  void start(Ticket ticket, RunningTime now) {
    const std::scoped_lock lock(mutex_);
    if (!starts_.empty() && starts_.back().ticket >= ticket) return;
    starts_.push_back({.ticket = ticket, .time = now});
    if (starts_.size() > limits::held_keys) starts_.pop_front();
  }

  // The last ticket whose time is up.
  [[nodiscard]] std::optional<Ticket> overdue(RunningTime now) {
    const std::scoped_lock lock(mutex_);
    std::optional<Ticket> last;
    for (const Start& start : starts_) {
      if (now - start.time < limits::hold_time) break;
      last = start.ticket;
    }
    return last;
  }

  void forget_through(Ticket ticket) {
    const std::scoped_lock lock(mutex_);
    while (!starts_.empty() && starts_.front().ticket <= ticket) starts_.pop_front();
  }

 private:
  struct Start {
    Ticket ticket;
    RunningTime time;
  };

  std::mutex mutex_;
  std::deque<Start> starts_;
};

}  // namespace pqwrap::messaging

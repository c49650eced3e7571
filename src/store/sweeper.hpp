#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace pqwrap::store {

// Calls `sweep` once in each `period`, until it is destroyed, on threads that take no signals.
//
// All of a process's sweepers share one thread for waiting. Each call gets a short-lived thread of
// its own, so that a home whose lock is held delays no other.
class Sweeper {
 public:
  Sweeper(std::chrono::milliseconds period, std::function<void()> sweep);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  // Waits for a call that is under way.
  ~Sweeper();

 private:
  class Schedule;

  std::shared_ptr<Schedule> schedule_;
};

}  // namespace pqwrap::store

#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace pqwrap::store {

// Once woken, calls `tick` after each `period` until that returns false. Its thread starts at the
// first wake(), and takes no signals.
class Ticker {
 public:
  Ticker(std::chrono::milliseconds period, std::function<bool()> tick)
      : period_(period), tick_(std::move(tick)) {}

  void wake();

 private:
  void run(const std::stop_token& stop);

  std::chrono::milliseconds period_;
  std::function<bool()> tick_;
  std::mutex mutex_;
  std::condition_variable_any alarm_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace pqwrap::store

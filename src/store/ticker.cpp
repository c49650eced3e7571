#include "store/ticker.hpp"

#include <utility>

#include "os/process.hpp"

namespace pqwrap::store {

void Ticker::wake() {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) {
    const os::SignalsBlocked inherited;
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }
  if (!std::exchange(woken_, true)) alarm_.notify_one();
}

void Ticker::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (alarm_.wait(lock, stop, [&] { return woken_; }) &&
         !alarm_.wait_for(lock, stop, period_, [&] { return stop.stop_requested(); })) {
    woken_ = false;
    lock.unlock();
    const bool goes_on = tick_();
    lock.lock();
    woken_ = woken_ || goes_on;
  }
}

}  // namespace pqwrap::store

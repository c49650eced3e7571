#include "store/sweeper.hpp"

#include <condition_variable>
#include <mutex>

#include "store/signals.hpp"

namespace pqwrap::store {

std::jthread start_sweeper(std::chrono::milliseconds period, std::function<void()> sweep) {
  // A thread inherits its mask, and the host's handlers expect to run on the host's threads.
  const SignalsBlocked blocked;
  return std::jthread([period, sweep = std::move(sweep)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) sweep();
  });
}

}  // namespace pqwrap::store

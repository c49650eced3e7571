#include "store/sweeper.hpp"

#include <condition_variable>
#include <csignal>
#include <mutex>

namespace pqwrap::store {
namespace {

// A thread inherits its mask, and the host's handlers expect to run on the host's threads.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::jthread start_sweeper(std::chrono::milliseconds period, std::function<void()> sweep) {
  const SignalsBlocked blocked;
  return std::jthread([period, sweep = std::move(sweep)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) sweep();
  });
}

}  // namespace pqwrap::store

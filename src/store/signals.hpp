#pragma once

#include <csignal>
#include <initializer_list>

namespace pqwrap::store {

// Keeps signals from this thread for as long as it lives. They arrive afterwards.
class SignalsBlocked {
 public:
  // All of them.
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  explicit SignalsBlocked(std::initializer_list<int> signals) {
    sigset_t chosen;
    sigemptyset(&chosen);
    for (const int number : signals) sigaddset(&chosen, number);
    pthread_sigmask(SIG_BLOCK, &chosen, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace pqwrap::store

#include "os/process.hpp"

#include <unistd.h>

namespace pqwrap::os {

std::int64_t process_number() { return ::getpid(); }

SignalsBlocked::SignalsBlocked(Which which) {
  sigset_t chosen;
  if (which == Which::all) {
    sigfillset(&chosen);
  } else {
    sigemptyset(&chosen);
    for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU}) sigaddset(&chosen, number);
  }
  pthread_sigmask(SIG_BLOCK, &chosen, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace pqwrap::os

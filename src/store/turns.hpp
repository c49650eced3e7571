// The home's lock, which all threads and processes hold in turn.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "store/home.hpp"

namespace pqwrap::store {

// SQLite's own locks go to whoever asks at the right moment, so a busy writer starves the rest.
// Here the next in line holds a turnstile while it waits, and the last holder must pass it too.
class Turns {
 public:
  struct End {
    void operator()(Turns* turns) const;
  };
  // Ends on the thread that took it, or with the process.
  using Turn = std::unique_ptr<Turns, End>;

  explicit Turns(Descriptor lock_file) : file_(std::move(lock_file)) {}

  // Fails with `store_locked` once `patience` passes in which the lock does not change hands.
  [[nodiscard]] Result<Turn> take(std::chrono::milliseconds patience);

 private:
  [[nodiscard]] Result<> lock_file(std::chrono::milliseconds patience);

  std::mutex turnstile_;
  std::mutex room_;
  Descriptor file_;
};

}  // namespace pqwrap::store

// The home's lock file, by which all threads and processes keep out of each other's way.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "os/process.hpp"
#include "store/home.hpp"

namespace pqwrap::store {

// SQLite's own locks go to whoever asks at the right moment, so a busy writer starves the rest.
// Here the next in line holds a turnstile while it waits, and the last holder must pass it too.
class Turns {
 public:
  struct End {
    bool holds_file = false;
    void operator()(Turns* turns) const;
  };
  // Ends on the thread that took it, or with the process. That thread's Ctrl-Z waits for the end.
  using Turn = std::unique_ptr<Turns, End>;

  struct Unpin {
    void operator()(const os::File* file) const;
  };
  using Pin = std::unique_ptr<const os::File, Unpin>;

  explicit Turns(os::File lock_file) : file_(std::move(lock_file)) {}

  // Fails with `store_locked` once `patience` passes in which the lock does not change hands.
  [[nodiscard]] Result<Turn> take(std::chrono::milliseconds patience);
  // A turn among the users of this object alone. It keeps no other program waiting.
  [[nodiscard]] Turn take_to_read();

  // During a turn with the lock, keeps that for this program's later turns, on any thread.
  void keep();
  // Ends that. It takes a turn of its own.
  void let_go();
  [[nodiscard]] bool is_kept_elsewhere() const;
  // Whether another program waits for the lock.
  [[nodiscard]] bool is_awaited() const;

  // SQLite finds a database's log by its name, so the files must keep their names while a program
  // opens or closes it. Any number may pin them at once. Both calls need a turn of either kind.
  [[nodiscard]] Result<Pin> pin_files(std::chrono::milliseconds patience);
  // Waits until nobody has them pinned, and lets nobody pin them.
  [[nodiscard]] Result<Pin> claim_files(std::chrono::milliseconds patience);

  // One program at a time may have an older release's home open in order to migrate it.
  [[nodiscard]] Result<> claim_migration(std::chrono::milliseconds patience);
  void end_migration();

  // Tells other programs whether this one will empty the log, so that they need no turn to do it.
  void promise_to_sweep(bool promised);
  [[nodiscard]] bool another_will_sweep() const;

 private:
  [[nodiscard]] Result<> lock_file(std::chrono::milliseconds patience);

  std::mutex turnstile_;
  std::mutex in_turn_;
  std::optional<os::SignalsBlocked> stops_deferred_;  // During a turn.
  bool kept_ = false;
  os::File file_;
};

}  // namespace pqwrap::store

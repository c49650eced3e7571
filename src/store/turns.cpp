#include "store/turns.hpp"

#include <thread>

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// One byte of the lock file. The kernel has no wait with a time limit, so waiters poll.
struct Byte {
  os::ByteRange range;
  std::chrono::microseconds pause;
};

constexpr Byte turnstile{.range = {0}, .pause = 2ms};
constexpr Byte write_lock{.range = {1}, .pause = 100us};  // Only one waits for it.
constexpr Byte file_names{.range = {2}, .pause = 2ms};
constexpr Byte sweepers{.range = {3}};
constexpr Byte migrator{.range = {4}, .pause = 2ms};
constexpr Byte keeper{.range = {5}};

// For a byte that nobody locks exclusively, and that only tells other programs something.
void raise_flag(const os::File& file, const Byte& byte) {
  std::ignore = file.try_lock(os::Lock::shared, byte.range);
}

Result<bool> try_to_acquire(const os::File& file, const Byte& byte, os::Lock lock) {
  const auto taken = file.try_lock(lock, byte.range);
  if (!taken) return system_failure("lock the home", taken.error());
  return *taken;
}

Result<> acquire(const os::File& file, const Byte& byte, std::chrono::milliseconds patience,
                 os::Lock lock = os::Lock::exclusive) {
  if (TRY(try_to_acquire(file, byte, lock))) return {};
  auto last_handover = file.last_change();
  auto deadline = Clock::now() + patience;
  while (!TRY(try_to_acquire(file, byte, lock))) {
    if (Clock::now() >= deadline) {
      const auto latest = file.last_change();
      if (latest == last_handover) return locked();
      last_handover = latest;
      deadline = Clock::now() + patience;
    }
    std::this_thread::sleep_for(byte.pause);
  }
  file.touch();  // This shows other waiters that the line is moving.
  return {};
}

}  // namespace

Result<Turns::Turn> Turns::take(std::chrono::milliseconds patience) {
  Turn turn = take_to_read();
  if (!kept_) TRY(lock_file(patience));
  turn.get_deleter().holds_file = true;
  return turn;
}

Turns::Turn Turns::take_to_read() {
  const std::scoped_lock next_in_line(turnstile_);
  in_turn_.lock();
  // A program that was stopped in its turn would hold up writers, or the log's emptying.
  stops_deferred_.emplace(os::SignalsBlocked::Which::terminal_stops);
  return {this, End{}};
}

void Turns::keep() {
  kept_ = true;
  raise_flag(file_, keeper);
}

void Turns::let_go() {
  Turn turn = take_to_read();
  turn.get_deleter().holds_file = std::exchange(kept_, false);
  file_.unlock(keeper.range);
}

bool Turns::is_kept_elsewhere() const { return file_.is_locked_elsewhere(keeper.range); }

bool Turns::is_awaited() const { return file_.is_locked_elsewhere(turnstile.range); }

Result<Turns::Pin> Turns::pin_files(std::chrono::milliseconds patience) {
  TRY(acquire(file_, file_names, patience, os::Lock::shared));
  return Pin(&file_);
}

Result<Turns::Pin> Turns::claim_files(std::chrono::milliseconds patience) {
  TRY(acquire(file_, file_names, patience));
  return Pin(&file_);
}

Result<> Turns::claim_migration(std::chrono::milliseconds patience) {
  return acquire(file_, migrator, patience);
}

void Turns::end_migration() { file_.unlock(migrator.range); }

void Turns::promise_to_sweep(bool promised) {
  if (promised) {
    raise_flag(file_, sweepers);
  } else {
    file_.unlock(sweepers.range);
  }
}

bool Turns::another_will_sweep() const { return file_.is_locked_elsewhere(sweepers.range); }

Result<> Turns::lock_file(std::chrono::milliseconds patience) {
  TRY(acquire(file_, turnstile, patience));
  Result<> entered = acquire(file_, write_lock, patience);
  file_.unlock(turnstile.range);
  return entered;
}

void Turns::End::operator()(Turns* turns) const {
  if (holds_file && !turns->kept_) turns->file_.unlock(write_lock.range);
  turns->stops_deferred_.reset();
  turns->in_turn_.unlock();
}

void Turns::Unpin::operator()(const os::File* file) const { file->unlock(file_names.range); }

}  // namespace pqwrap::store

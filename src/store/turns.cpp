#include "store/turns.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// One byte of the lock file. The kernel has no wait with a time limit, so waiters poll.
struct Byte {
  off_t offset;
  std::chrono::microseconds pause;
};

constexpr Byte turnstile{.offset = 0, .pause = 2ms};
constexpr Byte room{.offset = 1, .pause = 100us};  // Only one waits for it.
constexpr Byte file_names{.offset = 2, .pause = 2ms};
constexpr Byte sweepers{.offset = 3};
constexpr Byte migrator{.offset = 4, .pause = 2ms};
constexpr Byte keeper{.offset = 5};

bool set(const Descriptor& file, const Byte& byte, short type) {
  return file.set_lock(type, byte.offset, 1);
}

auto last_handover(const Descriptor& file) {
  struct stat status{};
  ::fstat(file.number(), &status);
  return std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Result<> acquire(const Descriptor& file, const Byte& byte, std::chrono::milliseconds patience,
                 short type = F_WRLCK) {
  if (set(file, byte, type)) return {};
  auto seen = last_handover(file);
  auto deadline = Clock::now() + patience;
  while (!set(file, byte, type)) {
    if (errno != EAGAIN && errno != EACCES) return system_failure("lock the home", errno);
    if (Clock::now() >= deadline) {
      const auto latest = last_handover(file);
      if (latest == seen) return locked();
      seen = latest;
      deadline = Clock::now() + patience;
    }
    std::this_thread::sleep_for(byte.pause);
  }
  ::futimens(file.number(), nullptr);  // Shows other waiters that the line is moving.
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
  room_.lock();
  // A program that was stopped in its turn would hold up writers, or the log's emptying.
  stops_deferred_.emplace({SIGTSTP, SIGTTIN, SIGTTOU});
  return {this, End{}};
}

void Turns::keep() {
  kept_ = true;
  set(file_, keeper, F_RDLCK);
}

void Turns::let_go() {
  Turn turn = take_to_read();
  turn.get_deleter().holds_file = std::exchange(kept_, false);
  set(file_, keeper, F_UNLCK);
}

bool Turns::is_kept_elsewhere() const { return file_.is_locked_elsewhere(keeper.offset, 1); }

bool Turns::is_awaited() const { return file_.is_locked_elsewhere(turnstile.offset, 1); }

Result<Turns::Pin> Turns::pin_files(std::chrono::milliseconds patience) {
  TRY(acquire(file_, file_names, patience, F_RDLCK));
  return Pin(&file_);
}

Result<Turns::Pin> Turns::claim_files(std::chrono::milliseconds patience) {
  TRY(acquire(file_, file_names, patience));
  return Pin(&file_);
}

Result<> Turns::claim_migration(std::chrono::milliseconds patience) {
  return acquire(file_, migrator, patience);
}

void Turns::end_migration() { set(file_, migrator, F_UNLCK); }

void Turns::promise_to_sweep(bool promised) { set(file_, sweepers, promised ? F_RDLCK : F_UNLCK); }

bool Turns::another_will_sweep() const { return file_.is_locked_elsewhere(sweepers.offset, 1); }

Result<> Turns::lock_file(std::chrono::milliseconds patience) {
  TRY(acquire(file_, turnstile, patience));
  Result<> entered = acquire(file_, room, patience);
  set(file_, turnstile, F_UNLCK);
  return entered;
}

void Turns::End::operator()(Turns* turns) const {
  if (holds_file && !turns->kept_) set(turns->file_, room, F_UNLCK);
  turns->stops_deferred_.reset();
  turns->room_.unlock();
}

void Turns::Unpin::operator()(const Descriptor* file) const { set(*file, file_names, F_UNLCK); }

}  // namespace pqwrap::store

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

bool set(const Descriptor& file, const Byte& byte, short type) {
  return file.set_lock(type, byte.offset, 1);
}

auto last_handover(const Descriptor& file) {
  struct stat status{};
  ::fstat(file.number(), &status);
  return std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Result<> acquire(const Descriptor& file, const Byte& byte, std::chrono::milliseconds patience) {
  if (set(file, byte, F_WRLCK)) return {};
  auto seen = last_handover(file);
  auto deadline = Clock::now() + patience;
  while (!set(file, byte, F_WRLCK)) {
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
  std::unique_lock next_in_line(turnstile_);
  std::unique_lock inside(room_);
  next_in_line.unlock();
  TRY(lock_file(patience));
  inside.release();
  return Turn(this);
}

Result<> Turns::lock_file(std::chrono::milliseconds patience) {
  TRY(acquire(file_, turnstile, patience));
  Result<> entered = acquire(file_, room, patience);
  set(file_, turnstile, F_UNLCK);
  return entered;
}

void Turns::End::operator()(Turns* turns) const {
  set(turns->file_, room, F_UNLCK);
  turns->room_.unlock();
}

}  // namespace pqwrap::store

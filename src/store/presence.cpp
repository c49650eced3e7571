#include "store/presence.hpp"

#include <fcntl.h>

#include <cerrno>

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

struct Range {
  off_t start;
  off_t size;
};

// What every open connection holds for reading. All versions of SQLite share files by these, so
// they cannot change.
constexpr Range shared_lock{.start = 0x40000002, .size = 510};
constexpr Range dead_man_switch{.start = 128, .size = 1};

Result<Descriptor> hold_for_reading(const std::filesystem::path& path, Range range) {
  Descriptor file = TRY(Descriptor::open(path, O_RDONLY));
  if (!file.set_lock(F_RDLCK, range.start, range.size))
    return system_failure("lock the home", errno);
  return file;
}

}  // namespace

Result<Presence> Presence::announce(const Home& home) {
  Descriptor database = TRY(hold_for_reading(home.database(), shared_lock));
  return Presence(std::move(database), TRY(hold_for_reading(home.log_index(), dead_man_switch)));
}

Result<bool> Presence::is_announced(const Home& home) {
  return TRY(Descriptor::open(home.database(), O_RDONLY))
      .is_locked_elsewhere(shared_lock.start, shared_lock.size);
}

// F_GETLK overlooks our own SQLite's lock, which is the process's, but not this open file's.
Result<bool> Presence::is_alone() const {
  const auto [start, size] = shared_lock;
  struct flock other{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = size};
  database_.set_lock(F_UNLCK, start, size);
  const bool answered = ::fcntl(database_.number(), F_GETLK, &other) == 0;
  if (!database_.set_lock(F_RDLCK, start, size) || !answered) {
    return system_failure("lock the home", errno);
  }
  return other.l_type == F_UNLCK;
}

}  // namespace pqwrap::store

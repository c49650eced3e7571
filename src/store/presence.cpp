#include "store/presence.hpp"

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

// What every open connection holds for reading. All versions of SQLite share files by these, so
// they cannot change.
constexpr os::ByteRange shared_lock{.start = 0x40000002, .size = 510};
constexpr os::ByteRange dead_man_switch{.start = 128, .size = 1};

Result<> share(const os::File& file, os::ByteRange range) {
  const auto taken = file.try_lock(os::Lock::shared, range);
  if (!taken) return system_failure("lock the home", taken.error());
  if (!*taken) return locked();
  return {};
}

Result<os::File> hold_for_reading(const std::filesystem::path& path, os::ByteRange range) {
  os::File file = TRY(open_file(path, os::File::Mode::read));
  TRY(share(file, range));
  return file;
}

}  // namespace

Result<Presence> Presence::announce(const Home& home) {
  os::File database = TRY(hold_for_reading(home.database(), shared_lock));
  return Presence(std::move(database), TRY(hold_for_reading(home.log_index(), dead_man_switch)));
}

Result<bool> Presence::is_announced(const Home& home) {
  return TRY(open_file(home.database(), os::File::Mode::read)).is_locked_elsewhere(shared_lock);
}

Result<bool> Presence::is_alone() const {
  database_.unlock(shared_lock);
  const auto in_use = database_.is_locked_apart_from_our_sqlite(shared_lock);
  TRY(share(database_, shared_lock));
  if (!in_use) return system_failure("lock the home", in_use.error());
  return !*in_use;
}

}  // namespace pqwrap::store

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

}  // namespace

Result<Presence> Presence::in(const Home& home) {
  auto files = os::Descriptors::of(home.database());
  if (!files) return system_failure("open " + home.database().string(), files.error());
  return Presence(*std::move(files));
}

Result<> Presence::announce(const Home& home) {
  TRY(share(files_.database(), shared_lock));
  const auto index = files_.open_beside(home.log_index());
  if (!index) return system_failure("open " + home.log_index().string(), index.error());
  return share(**index, dead_man_switch);
}

Result<bool> Presence::is_announced(const Home& home) {
  const Presence onlooker = TRY(in(home));
  return onlooker.files_.database().is_locked_elsewhere(shared_lock);
}

Result<bool> Presence::is_alone() const {
  const os::File& database = files_.database();
  database.unlock(shared_lock);
  const auto in_use = database.is_locked_apart_from_our_sqlite(shared_lock);
  TRY(share(database, shared_lock));
  if (!in_use) return system_failure("lock the home", in_use.error());
  return !*in_use;
}

}  // namespace pqwrap::store

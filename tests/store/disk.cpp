#include "store/disk.hpp"

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace pqwrap::testing {
namespace {

using Fault = Disk::Fault;

struct State {
  std::optional<Fault> fault;
  int steps_left = 0;
  bool failed = false;
  bool read_only = false;
  Disk::Counts counts;
};

// A file's own methods, with some replaced. SQLite holds a pointer to the first member.
struct Methods {
  sqlite3_io_methods shim;
  const sqlite3_io_methods* real;
};

std::recursive_mutex mutex;  // A store's sweeper comes here too.
State state;
Fault last_fault = Fault::once;
sqlite3_vfs* real_vfs = nullptr;
sqlite3_vfs shim_vfs;
std::map<const sqlite3_io_methods*, Methods> methods;
std::map<const sqlite3_file*, std::filesystem::path> paths;
Disk::Watcher watching;

int watched(const sqlite3_file* file, bool is_sync, int status) {
  if (watching) watching(paths.at(file), is_sync);
  return status;
}

const sqlite3_io_methods& real(const sqlite3_file* file) {
  return *reinterpret_cast<const Methods*>(file->pMethods)->real;
}

bool step_fails() {
  if (!state.fault || state.steps_left-- > 0) return false;
  if (state.fault == Fault::once && state.failed) return false;
  state.failed = true;
  return true;
}

int failure(int status) {
  errno = state.fault == Fault::full ? ENOSPC : EIO;
  return status;
}

int read(sqlite3_file* file, void* out, int size, sqlite3_int64 offset) {
  const std::scoped_lock lock(mutex);
  ++state.counts.reads;
  return real(file).xRead(file, out, size, offset);
}

int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const std::scoped_lock lock(mutex);
  ++state.counts.writes;
  ++state.counts.unsynced;
  if (!step_fails()) return watched(file, false, real(file).xWrite(file, data, size, offset));
  if (state.fault >= Fault::torn) real(file).xWrite(file, data, size / 2, offset);
  return failure(state.fault == Fault::full ? SQLITE_FULL : SQLITE_IOERR_WRITE);
}

// Nothing here really loses power, so a real sync would only slow the tests.
int sync(sqlite3_file* file, int /*flags*/) {
  const std::scoped_lock lock(mutex);
  ++state.counts.syncs;
  if (step_fails()) return failure(SQLITE_IOERR_FSYNC);
  state.counts.unsynced = 0;
  return watched(file, true, SQLITE_OK);
}

int truncate(sqlite3_file* file, sqlite3_int64 size) {
  const std::scoped_lock lock(mutex);
  // Giving space back works on a full disk.
  if (state.fault != Fault::full && step_fails()) return failure(SQLITE_IOERR_TRUNCATE);
  return watched(file, false, real(file).xTruncate(file, size));
}

int open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  const std::scoped_lock lock(mutex);
  if (state.read_only) {
    flags = (flags & ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) | SQLITE_OPEN_READONLY;
  }
  const int status = real_vfs->xOpen(real_vfs, name, file, flags, granted);
  if (status != SQLITE_OK) return status;
  paths[file] = name == nullptr ? "" : name;
  Methods& own = methods.try_emplace(file->pMethods, *file->pMethods, file->pMethods).first->second;
  own.shim.xRead = read;
  own.shim.xWrite = write;
  own.shim.xSync = sync;
  own.shim.xTruncate = truncate;
  file->pMethods = &own.shim;
  return SQLITE_OK;
}

}  // namespace

Disk::Disk() {
  state = {};
  real_vfs = sqlite3_vfs_find(nullptr);
  shim_vfs = *real_vfs;
  shim_vfs.zName = "shim";
  shim_vfs.xOpen = open;
  sqlite3_vfs_register(&shim_vfs, 1);
}

Disk::~Disk() {
  watching = nullptr;
  sqlite3_vfs_unregister(&shim_vfs);
  sqlite3_vfs_register(real_vfs, 1);
}

void Disk::fail_after(int steps, Fault fault) {
  const std::scoped_lock lock(mutex);
  last_fault = fault;
  state = {.fault = fault, .steps_left = steps};
}

bool Disk::mend() {
  const std::scoped_lock lock(mutex);
  return std::exchange(state, {}).failed;
}

bool Disk::leaves_doubt() { return last_fault == Fault::for_good || last_fault == Fault::torn; }

void Disk::make_read_only() {
  const std::scoped_lock lock(mutex);
  state.read_only = true;
}

Disk::Counts Disk::take_counts() {
  const std::scoped_lock lock(mutex);
  return std::exchange(state.counts, {});
}

void Disk::watch(Watcher watcher) {
  const std::scoped_lock lock(mutex);
  watching = std::move(watcher);
}

int Disk::fail_each_step(const std::function<bool(const Arm&)>& attempt) {
  int faults = 0;
  for (const Fault fault : {Fault::once, Fault::for_good, Fault::torn, Fault::full}) {
    for (int steps = 0; !::testing::Test::HasFailure(); ++steps, ++faults) {
      SCOPED_TRACE(::testing::Message()
                   << "fault " << std::to_underlying(fault) << " after " << steps << " steps");
      if (!attempt([&] { fail_after(steps, fault); })) break;
    }
  }
  return faults;
}

}  // namespace pqwrap::testing

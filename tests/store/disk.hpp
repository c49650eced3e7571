// A shim around SQLite's own file layer that counts what it does, and makes it fail.
#pragma once

#include <filesystem>
#include <functional>

namespace pqwrap::testing {

// While one lives, every database that is opened uses it. Those must be closed before it ends.
class Disk {
 public:
  enum class Fault {
    once,      // One write, sync or truncation fails with an I/O error.
    for_good,  // So do all that follow.
    torn,      // The same, but each write gets half way.
    full,      // As `torn`, with the error of a full disk.
  };

  struct Counts {
    int reads = 0;
    int writes = 0;
    int syncs = 0;
    int unsynced = 0;  // Writes since the last sync.
  };

  Disk();
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  // Lets `steps` writes, syncs and truncations succeed first.
  static void fail_after(int steps, Fault fault);
  // Says whether anything had failed.
  static bool mend();
  // Whether the last fault could strike a commit's sync, and then its undoing too.
  static bool leaves_doubt();
  // Files open as they do on a read-only disk.
  static void make_read_only();
  // Since the last call.
  static Counts take_counts();

  // From now on, `watcher` is called after each write, sync and truncation of a file.
  using Watcher = std::function<void(const std::filesystem::path& file, bool is_sync)>;
  static void watch(Watcher watcher);

  // Calls `attempt` for each fault at each step, until it runs through without meeting the fault.
  // It is given a function that arms the fault, and returns what mend() said.
  using Arm = std::function<void()>;
  static int fail_each_step(const std::function<bool(const Arm&)>& attempt);
};

}  // namespace pqwrap::testing

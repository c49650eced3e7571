// The home as a folder: its files, their permissions, and how a new database takes its place.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "base/result.hpp"

namespace pqwrap::store {

// An open file, which a child program does not inherit.
class Descriptor {
 public:
  // A file that this creates is private.
  [[nodiscard]] static Result<Descriptor> open(const std::filesystem::path& path, int flags);

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  // Sets a range's lock to `type`, such as F_WRLCK, without waiting. If it cannot, errno says why.
  // The lock belongs to this open file, so two in one process exclude each other too.
  bool set_lock(short type, off_t start, off_t size) const;
  // Whether a lock of any type that is not this open file's lies on the range.
  [[nodiscard]] bool is_locked_elsewhere(off_t start, off_t size) const;

 private:
  explicit Descriptor(int number) : number_(number) {}

  int number_;
};

// The inodes of the log and of its index, with 0 for one that is missing.
struct LogFiles {
  ino_t log = 0;
  ino_t index = 0;

  bool operator==(const LogFiles&) const = default;
};

// A folder that was found to be private to this user.
class Home {
 public:
  // Creates nothing.
  [[nodiscard]] static Result<Home> find(const std::filesystem::path& folder);
  // Creates the folder if need be, and makes an empty one private.
  [[nodiscard]] static Result<Home> prepare(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path database() const { return folder_ / "pqwrap.db"; }
  [[nodiscard]] std::filesystem::path log() const { return folder_ / "pqwrap.db-wal"; }
  [[nodiscard]] std::filesystem::path log_index() const { return folder_ / "pqwrap.db-shm"; }
  [[nodiscard]] std::filesystem::path lock() const { return folder_ / "pqwrap.lock"; }
  [[nodiscard]] std::filesystem::path draft() const { return folder_ / "pqwrap.new"; }

  [[nodiscard]] Result<bool> has_database() const;
  [[nodiscard]] bool log_is_empty() const;
  [[nodiscard]] LogFiles log_files() const;

  // Fails unless the database consists of whole pages, which SQLite does not check.
  [[nodiscard]] Result<> check_length(std::uintmax_t page_size) const;

  // The rest needs the home's lock.

  // Makes the draft an empty file.
  [[nodiscard]] Result<> start_draft() const;
  void discard_draft() const;
  // Makes the draft the database, in one step.
  [[nodiscard]] Result<> install_draft() const;

 private:
  explicit Home(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] static Result<Home> at(const std::filesystem::path& folder);

  std::filesystem::path folder_;
};

}  // namespace pqwrap::store

// The home as a folder: its files, their permissions, and how a new database takes its place.
#pragma once

#include <filesystem>

#include "base/result.hpp"
#include "os/files.hpp"

namespace pqwrap::store {

// Opens one of a home's files, and words a failure.
[[nodiscard]] Result<os::File> open_file(const std::filesystem::path& path, os::File::Mode mode);

// Which files the log and its index are, with 0 for one that is missing.
struct LogFiles {
  os::FileNumber log = 0;
  os::FileNumber index = 0;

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

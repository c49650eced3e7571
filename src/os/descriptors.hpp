// Opening files on which SQLite may hold locks in this process.
//
// Those are POSIX locks, and closing any descriptor of a file ends all that the process has on it.
// So a descriptor that is no longer needed is parked for the next user, and is closed only when the
// database has no user left in the process.
#pragma once

#include <list>

#include "os/files.hpp"

namespace pqwrap::os {

// One user's descriptors of a database and of the files beside it. It must be made before that user
// lets SQLite open the database, and must last until SQLite has closed it.
class Descriptors {
 public:
  [[nodiscard]] static SystemResult<Descriptors> of(const std::filesystem::path& database);

  Descriptors(Descriptors&& other) noexcept = default;
  Descriptors& operator=(Descriptors&&) = delete;
  ~Descriptors();

  // Each file is open for reading, starts with no lock, and lasts as long as this object.
  [[nodiscard]] const File& database() const { return files_.front(); }
  [[nodiscard]] SystemResult<const File*> open_beside(const std::filesystem::path& path);
  // Ends the locks that were set through any of them.
  void unlock_all() const;

 private:
  Descriptors(std::int64_t process, std::list<File> files)
      : process_(process), files_(std::move(files)) {}

  std::int64_t process_;
  std::list<File> files_;  // Empty once this has been moved from.
};

}  // namespace pqwrap::os

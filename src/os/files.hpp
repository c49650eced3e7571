// What std::filesystem lacks: locks, syncing, owners, and files that are private from the start.
// Failures come as the system's codes, and the caller words them.
#pragma once

#include <chrono>
#include <cstdint>
#include <expected>
#include <filesystem>
#include <system_error>
#include <utility>

namespace pqwrap::os {

template <class T>
using SystemResult = std::expected<T, std::error_code>;

struct ByteRange {
  std::int64_t start = 0;
  std::int64_t size = 1;  // Zero reaches to the end, however far the file grows.
};

enum class Lock : std::uint8_t { none, shared, exclusive };

// The numbers of a file's device and of its inode, which no other file has while it is open.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

// An open file, which a child program does not inherit. Its locks are its own, and not the
// process's: two in one process exclude each other, and closing one frees no lock of another.
// Closing does free the process's POSIX locks, so a file that has any is opened by `Descriptors`.
class File {
 public:
  enum class Mode : std::uint8_t { read, write_or_create, create_new };

  // A file that this creates is private.
  [[nodiscard]] static SystemResult<File> open(const std::filesystem::path& path, Mode mode);

  File(File&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  File& operator=(File&&) = delete;
  ~File();

  // Never waits, and says whether the lock was set. If not, another holds the range.
  [[nodiscard]] SystemResult<bool> try_lock(Lock lock, ByteRange range) const;
  void unlock(ByteRange range) const;
  // Whether a lock of any kind that is not this open file's lies on the range.
  [[nodiscard]] bool is_locked_elsewhere(ByteRange range) const;
  // The same, but it sees this open file's lock, and overlooks those that SQLite has taken in this
  // process, which belong to the process.
  [[nodiscard]] SystemResult<bool> is_locked_apart_from_our_sqlite(ByteRange range) const;

  [[nodiscard]] FileId id() const;
  // Sets the time of the last change to now.
  void touch() const;
  [[nodiscard]] std::chrono::nanoseconds last_change() const;
  // Returns once the content, or a folder's names, would survive a power cut.
  [[nodiscard]] std::error_code sync() const;

 private:
  explicit File(int number) : number_(number) {}

  int number_;
};

// Tells one file from another that has taken its name. It is never 0.
using FileNumber = std::uint64_t;

struct FileFacts {
  std::uint64_t device = 0;
  FileNumber number = 0;
  bool is_ours = false;     // This user owns it.
  bool is_private = false;  // No other user may use it in any way.
};

// 0 if there is no such file. It is cheap enough to ask at every commit.
[[nodiscard]] FileNumber number_of(const std::filesystem::path& path);
// Follows a link.
[[nodiscard]] SystemResult<FileFacts> facts_of(const std::filesystem::path& path);
[[nodiscard]] std::error_code make_private_folder(const std::filesystem::path& path);
// Never removes a folder. A file that is missing is no failure.
[[nodiscard]] std::error_code remove_file(const std::filesystem::path& path);
// Whether the disk, a quota or a limit on a file's size has been reached.
[[nodiscard]] bool means_no_room(std::error_code code);

}  // namespace pqwrap::os

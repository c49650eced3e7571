// File descriptors. `name` is what errors call one.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <optional>

#include "failure.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::cli {

// "<action>: <the system's reason>".
[[nodiscard]] Failure system_failure(std::string_view action, int number = errno);

class File {
 public:
  // Owns `descriptor`, unless it is a standard stream or negative.
  explicit File(int descriptor = -1, std::string name = {})
      : descriptor_(descriptor), name_(std::move(name)) {}
  [[nodiscard]] static File open(const std::string& path, int flags);
  // "-" is standard input. That, /dev/stdin and /dev/fd/N go on from where their last reader
  // stopped.
  [[nodiscard]] static File open_input(const std::string& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] struct stat status() const;

  // Zero only at the end.
  [[nodiscard]] std::size_t read(std::span<std::uint8_t> buffer) const;
  void write(ByteView bytes) const;
  // Does nothing to what cannot be made durable, such as a pipe.
  void sync() const;
  // Lets a pipe take large blocks, where the system allows it.
  void widen_pipe() const;
  // Waits until the reader of a pipe or socket has taken all that was written, and fails if it
  // leaves first. False if it has taken nothing for as long as `patience`, or if there is no
  // telling.
  [[nodiscard]] bool await_reader(std::chrono::milliseconds patience) const;

 private:
  int descriptor_;
  std::string name_;
};

// Writes all of it, or leaves the reason in errno.
[[nodiscard]] bool try_write(int descriptor, ByteView bytes);

// Follows links. Nothing if there is no such file.
[[nodiscard]] std::optional<struct stat> status_of(const std::string& path);
[[nodiscard]] bool same_file(const std::optional<struct stat>& one, const struct stat& other);

}  // namespace pqwrap::cli

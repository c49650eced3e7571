#pragma once

#include <chrono>
#include <memory>

#include "io/console.hpp"
#include "io/file.hpp"

namespace pqwrap::cli {

// A file or standard input, read in blocks. Long reading shows its progress to a person.
class Input {
 public:
  static constexpr std::size_t block_size = std::size_t{256} * 1024;

  // No path, or "-", is standard input. From a terminal, it asks for a paste of `pasted`, as in
  // "the card", or for typed text if that is empty.
  Input(const std::optional<std::string>& path, const Console& console,
        std::string_view pasted = {});
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  [[nodiscard]] const File& file() const { return file_; }

  // The next block, valid until the next call, and empty at the end. If the first is shorter than
  // block_size, it is the whole input.
  [[nodiscard]] ByteView read();
  // All of it, if that is at most `limit` bytes.
  [[nodiscard]] std::string read_all(std::size_t limit);

 private:
  using Clock = std::chrono::steady_clock;

  ByteView read_terminal();
  void show_progress();

  File file_;
  const Console* console_;
  std::string_view pasted_;
  Bytes typed_;
  std::unique_ptr<std::array<std::uint8_t, block_size>> block_;
  std::uint64_t position_ = 0;
  bool ended_ = false;
  Clock::time_point next_progress_;
};

}  // namespace pqwrap::cli

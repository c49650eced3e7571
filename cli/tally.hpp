#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "io/console.hpp"

namespace pqwrap::cli {

// Reports what did not open among the messages of a chat, and works out the exit status.
//
// The library remembers only the latest messages that it has opened. An older one looks just like
// a new one from a sender who was rolled back, which is a loss. Their place in the chat tells the
// two apart, so the verdict on a message without a key waits for what follows it.
class Tally {
 public:
  // What becomes of cards, our own messages and those already opened.
  enum class Skips : std::uint8_t { reported, silent };

  Tally(const Console& console, Skips skips) : console_(&console), skips_(skips) {}

  // `number` is the message's place in the chat.
  void add(std::size_t number, Result<> outcome);
  // Reports what still waits, and gives the status.
  [[nodiscard]] int finish();

 private:
  struct Keyless {
    std::size_t number;
    Errc code;
    std::size_t known_before;  // What known_ was at the time.
  };

  void skip(const Error& reason) const;
  void fail(std::size_t number, Error error);
  void fail_oldest_keyless();

  const Console* console_;
  Skips skips_;
  std::deque<Keyless> keyless_;
  std::map<Errc, Error> reasons_;  // Of those, which many share.
  std::size_t known_ = 0;          // Messages that had been opened before.
  std::size_t forgotten_ = 0;
  std::optional<std::pair<std::size_t, int>> first_failure_;  // Its number and status.
  int skipped_status_ = 0;
  bool opened_ = false;
};

}  // namespace pqwrap::cli

#pragma once

#include <chrono>

#include "io/file.hpp"

namespace pqwrap::cli {

// What comes from a terminal that does no editing of its own, a burst at a time.
class Keyboard {
 public:
  struct Burst {
    std::string text;  // Each of its lines ends with a line feed alone.
    // Only a terminal that brackets pastes can tell. In any other, a paste is a long burst.
    bool pasted = false;
  };

  explicit Keyboard(const File& terminal) : terminal_(&terminal) {}

  // Nothing, once no key has been pressed for as long as `patience`. Ctrl-D if the terminal is
  // gone.
  [[nodiscard]] std::optional<Burst> next(std::optional<std::chrono::seconds> patience);
  // Drops all that has come, up to a pause.
  void discard();

 private:
  // Unlike the steady clock, it goes on while the computer sleeps.
  using Clock = std::chrono::system_clock;

  [[nodiscard]] bool has_input(std::chrono::milliseconds within) const;
  // False if nothing has come in that time.
  bool receive(std::chrono::milliseconds within);
  Burst take_bracketed();
  Burst take_unbracketed();

  const File* terminal_;
  std::string unread_;
  Clock::time_point last_input_ = Clock::now();
};

inline constexpr char control_d = 0x04;

}  // namespace pqwrap::cli

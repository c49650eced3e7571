// Commands of the user's, which run in /bin/sh.
#pragma once

#include "io/file.hpp"

namespace pqwrap::cli {

struct Pipe {
  Pipe();

  File reading;
  File writing;
};

// Starts one that writes to `output`. It may use the terminal, but not the data on our input.
[[nodiscard]] pid_t start_source(std::string command, const File& output);
// Starts one that reads `input`. It is mute, and what it leaves running outlives our terminal.
[[nodiscard]] pid_t start_sink(std::string command, const File& input);
// Waits for its end.
[[nodiscard]] bool succeeds(pid_t child);

}  // namespace pqwrap::cli

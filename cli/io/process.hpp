// What holds for the whole process: no core dumps, and no mess left by a signal.
#pragma once

#include <termios.h>

#include <string>

namespace pqwrap::cli {

// Call it before anything else.
void prepare_process();

// Each of these is undone when it is destroyed, and when a signal ends the process. At most one of
// each kind exists at a time.

class TerminalMode {
 public:
  // Turns off the local modes in `flags`, such as ECHO.
  TerminalMode(int terminal, tcflag_t flags);
  TerminalMode(const TerminalMode&) = delete;
  TerminalMode& operator=(const TerminalMode&) = delete;
  ~TerminalMode();
};

// Has the terminal mark the start and the end of each paste.
class BracketedPaste {
 public:
  explicit BracketedPaste(int terminal);
  BracketedPaste(const BracketedPaste&) = delete;
  BracketedPaste& operator=(const BracketedPaste&) = delete;
  ~BracketedPaste();
};

// A path at which no file is to be left.
class TemporaryName {
 public:
  explicit TemporaryName(std::string path);
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

 private:
  std::string path_;
};

// The last line of standard error, which must be a terminal. An empty text takes it away.
void show_passing_line(std::string_view text);

}  // namespace pqwrap::cli

#include "io/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "io/file.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// What the signal handler undoes.
std::atomic<int> changed_terminal = -1;
termios original_mode{};
std::atomic<int> bracketing_terminal = -1;
std::atomic<const char*> temporary_path = nullptr;
std::atomic<bool> line_shown = false;

void restore_terminal() {
  const int terminal = changed_terminal.exchange(-1);
  if (terminal >= 0) ::tcsetattr(terminal, TCSANOW, &original_mode);
}

void end_bracketing() {
  const int terminal = bracketing_terminal.exchange(-1);
  if (terminal >= 0) (void)try_write(terminal, bytes_of("\x1b[?2004l"));
}

void remove_temporary() {
  if (const char* path = temporary_path.exchange(nullptr)) ::unlink(path);
}

void erase_line() {
  if (line_shown.exchange(false)) (void)try_write(STDERR_FILENO, bytes_of("\r\x1b[K"));
}

extern "C" void end_by_signal(int number) {
  restore_terminal();
  end_bracketing();
  remove_temporary();
  erase_line();
  (void)std::signal(number, SIG_DFL);
  (void)std::raise(number);
}

void forbid_core_dumps() {
  const rlimit none{};
  // The limit alone does not stop a dump that the system pipes to a collector.
  if (::setrlimit(RLIMIT_CORE, &none) != 0 || ::prctl(PR_SET_DUMPABLE, 0) != 0) {
    throw system_failure("cannot turn off core dumps");
  }
}

// Or the next file opened would take the place of a closed one, and get what is meant for it.
void occupy_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const int useless = stream == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    if (::fcntl(stream, F_GETFD) < 0 && ::open("/dev/null", useless) < 0) {
      throw system_failure("cannot open /dev/null");
    }
  }
}

}  // namespace

void prepare_process() {
  forbid_core_dumps();
  occupy_standard_streams();
  // A write that fails must come back as an error.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (std::signal(number, end_by_signal) == SIG_IGN) (void)std::signal(number, SIG_IGN);
  }
}

TerminalMode::TerminalMode(int terminal, tcflag_t flags) {
  if (::tcgetattr(terminal, &original_mode) != 0) throw system_failure("cannot use the terminal");
  termios mode = original_mode;
  mode.c_lflag &= ~flags;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  // After Ctrl-Z and fg, the shell would have turned the echo back on.
  mode.c_cc[VSUSP] = _POSIX_VDISABLE;
  changed_terminal = terminal;
  if (::tcsetattr(terminal, TCSANOW, &mode) != 0) throw system_failure("cannot use the terminal");
}

TerminalMode::~TerminalMode() { restore_terminal(); }

BracketedPaste::BracketedPaste(int terminal) {
  bracketing_terminal = terminal;
  (void)try_write(terminal, bytes_of("\x1b[?2004h"));
}

BracketedPaste::~BracketedPaste() { end_bracketing(); }

TemporaryName::TemporaryName(std::string path) : path_(std::move(path)) {
  temporary_path = path_.c_str();
}

TemporaryName::~TemporaryName() { remove_temporary(); }

void show_passing_line(std::string_view text) {
  if (text.empty()) {
    erase_line();
    return;
  }
  line_shown = true;
  (void)try_write(STDERR_FILENO, bytes_of(concat("\r", text, "\x1b[K")));
}

}  // namespace pqwrap::cli

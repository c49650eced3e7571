#include "io/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <limits>

#include "io/line_editor.hpp"
#include "io/process.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// Linux silently drops the rest of a line that is being edited.
constexpr std::size_t longest_line = 4096;
using Line = std::array<std::uint8_t, longest_line>;

// Ctrl-D, or what has become of one that was typed before the terminal's mode changed.
bool ends_paste(std::uint8_t byte) { return byte == 0x04 || byte == 0; }

bool has_asked = false;

// By its own name, since /dev/tty is one file for all terminals.
File open_terminal() {
  for (const int stream : {STDIN_FILENO, STDERR_FILENO, STDOUT_FILENO}) {
    std::array<char, PATH_MAX> name{};
    if (::ttyname_r(stream, name.data(), name.size()) != 0) continue;
    return File(::open(name.data(), O_RDONLY | O_CLOEXEC | O_NOCTTY), "the terminal");
  }
  return File();
}

// With no more editing than the terminal's own.
Bytes read_unedited(const File& terminal) {
  Bytes text;
  Line line{};
  bool cut = false;
  // Reads on after a cut line, or the rest of a paste would go to the shell.
  while (const std::size_t size = terminal.read(line)) {
    cut = cut || size == longest_line;
    std::ranges::copy(std::span(line).first(size), std::back_inserter(text));
  }
  if (cut) {
    throw Failure(Errc::too_large, "the terminal has cut a long line short",
                  "put the message in a file, and name that");
  }
  return text;
}

std::optional<std::string> read_answer(const File& terminal, std::string_view prompt) {
  File(STDERR_FILENO, "the terminal").write(bytes_of(printable(prompt)));
  Line line{};
  const std::string_view answer = text_of(std::span(line).first(terminal.read(line)));
  if (!answer.ends_with('\n')) return std::nullopt;
  return std::string(answer.substr(0, answer.size() - 1));
}

}  // namespace

std::size_t screen_columns() {
  winsize size{};
  const bool is_known = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? size.ws_col : std::numeric_limits<std::uint16_t>::max();
}

File take_terminal() {
  has_asked = true;
  File terminal = open_terminal();
  if (terminal.is_open()) ::flock(terminal.descriptor(), LOCK_EX);
  return terminal;
}

void discard_unread_paste() try {
  if (!has_asked) return;
  const File turn = take_terminal();
  const File terminal = File::open("/dev/tty", O_RDONLY);
  const TerminalMode unseen(terminal.descriptor(), ICANON | ECHO);
  // A long paste arrives in pieces. A key that is held down would never end.
  constexpr int quiet_ms = 100;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  pollfd waited{.fd = terminal.descriptor(), .events = POLLIN};
  Line block{};
  while (std::chrono::steady_clock::now() < deadline && ::poll(&waited, 1, quiet_ms) > 0) {
    if (terminal.read(block) == 0) break;
  }
} catch (const Failure&) {
  return;  // The terminal is gone, and the paste with it.
}

Bytes read_typed(const File& terminal, const Console& console) {
  const File turn = take_terminal();
  const auto editor = LineEditor::open(terminal);
  console.prompt("type the message, then press Ctrl-D on a line of its own");
  if (!editor) return read_unedited(terminal);
  std::string text;
  for (auto entry = editor->read({}); entry.kind == LineEditor::Entry::Kind::line;
       entry = editor->read({})) {
    text += concat(entry.text, "\n");
  }
  return {text.begin(), text.end()};
}

Bytes read_pasted(const File& terminal, const Console& console, std::string_view what) {
  const File turn = take_terminal();
  const TerminalMode unedited(terminal.descriptor(), ICANON | ECHO);
  console.prompt(concat("paste ", what, ", then press Ctrl-D"));
  Bytes text;
  Line block{};
  while (const std::size_t size = terminal.read(block)) {
    const auto received = std::span(block).first(size);
    const auto end = std::ranges::find_if(received, ends_paste);
    text.insert(text.end(), received.begin(), end);
    if (end != received.end()) break;
    if (console.attended()) {
      show_passing_line(concat(std::to_string(text.size()), " characters so far; Ctrl-D ends"));
    }
  }
  show_passing_line("");
  return text;
}

bool can_ask(const Console& console) { return console.attended() && ::isatty(STDIN_FILENO) == 1; }

std::optional<std::string> ask_for_line(std::string_view prompt) {
  return read_answer(File(STDIN_FILENO, "the terminal"), prompt);
}

bool ask(std::string_view question, const AskForLine& read) {
  const std::string answer = read(concat(question, " [y/N] ")).value_or("");
  return ::strcasecmp(answer.c_str(), "y") == 0 || ::strcasecmp(answer.c_str(), "yes") == 0;
}

std::optional<bool> ask_beside_input(const Console& console, std::string_view question) {
  if (!console.attended()) return std::nullopt;
  discard_unread_paste();  // What was pasted must not answer for the user.
  const File turn = take_terminal();
  if (!turn.is_open()) return std::nullopt;
  const File terminal = File::open("/dev/tty", O_RDONLY);
  return ask(question, [&](std::string_view prompt) { return read_answer(terminal, prompt); });
}

bool await_enter(const Console& console, std::string_view why) {
  {
    const File turn = take_terminal();
    const TerminalMode unseen(STDIN_FILENO, ECHO);
    console.prompt(why);
    if (!ask_for_line("")) return false;
  }
  discard_unread_paste();
  return true;
}

}  // namespace pqwrap::cli

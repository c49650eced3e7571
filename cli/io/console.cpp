#include "io/console.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>

#include "io/file.hpp"
#include "io/process.hpp"
#include "json.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

// A failure to talk is no reason to stop the work.
void write_line(std::string_view line) {
  show_passing_line("");
  (void)try_write(STDERR_FILENO, bytes_of(concat(line, "\n")));
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void print(std::string_view text) { File(STDOUT_FILENO, "standard output").write(bytes_of(text)); }

Console::Console(bool json)
    : json_(json),
      attended_(!json && ::isatty(STDERR_FILENO) == 1),
      colored_(attended_ && environment("NO_COLOR").empty() && environment("TERM") != "dumb") {}

void Console::report(std::span<const std::string> lines, std::string_view as_json) const {
  std::string text;
  for (const std::string& line : lines) text += concat(printable(line), "\n");
  show_passing_line("");
  print(json_ ? concat(as_json, "\n") : text);
}

void Console::done(std::string_view line, std::string_view as_json) const {
  if (json_) {
    report({}, as_json);
  } else {
    say("pqwrap", line, Tone::plain);
  }
}

void Console::note(std::string_view line, std::string_view as_json, Tone tone) const {
  if (json_) {
    write_line(as_json);
  } else {
    say("pqwrap", line, tone);
  }
}

void Console::prompt(std::string_view line) const {
  if (attended_) say("pqwrap", line, Tone::plain);
}

void Console::tip(std::string_view line) const {
  if (attended_) hint(line);
}

void Console::hint(std::string_view line) const {
  if (!json_ && !line.empty()) say("hint", line, Tone::plain);
}

void Console::error(const Error& error) const {
  note(error.message, json::error(error), Tone::bad);
  hint(error.hint);
}

std::string Console::styled(std::string_view text, Tone tone) const {
  constexpr std::array colors = {"", "\x1b[1;32m", "\x1b[1;33m", "\x1b[1;31m"};
  if (!colored_ || tone == Tone::plain) return printable(text);
  return concat(colors.at(static_cast<std::size_t>(tone)), printable(text), "\x1b[0m");
}

void Console::say(std::string_view label, std::string_view line, Tone tone) const {
  write_line(styled(concat(label, ": ", line), tone));
}

}  // namespace pqwrap::cli

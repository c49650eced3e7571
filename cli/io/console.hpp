// What the command says, as against the data that it writes. No text passes here unescaped.
#pragma once

#include <span>
#include <string>

#include "pqwrap/error.hpp"

namespace pqwrap::cli {

enum class Tone { plain, good, doubtful, bad };

// Talks on standard error. With --json, all that it writes is JSON, one object a line.
class Console {
 public:
  explicit Console(bool json);

  [[nodiscard]] bool json() const { return json_; }
  // Whether a person is watching.
  [[nodiscard]] bool attended() const { return attended_; }

  // The command's result, on standard output.
  void report(std::span<const std::string> lines, std::string_view as_json) const;
  // What the command has changed. As JSON, that is its result.
  void done(std::string_view line, std::string_view as_json) const;
  // Beside data, which has standard output to itself.
  void note(std::string_view line, std::string_view as_json, Tone tone = Tone::plain) const;
  // Asks for input. Like advice, it is for a person only.
  void prompt(std::string_view line) const;
  void tip(std::string_view line) const;
  // Advice that belongs in a log too.
  void hint(std::string_view line) const;
  void error(const Error& error) const;

  // Printable, and in the tone's colour if colour is on.
  [[nodiscard]] std::string styled(std::string_view text, Tone tone) const;

 private:
  void say(std::string_view label, std::string_view line, Tone tone) const;

  bool json_;
  bool attended_;
  bool colored_;
};

// The value of an environment variable. Empty if it is not set.
[[nodiscard]] std::string environment(const char* name);

// Text of our own, on standard output.
void print(std::string_view text);

}  // namespace pqwrap::cli

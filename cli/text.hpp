// Small tools for the text that the command shows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pqwrap::cli {

template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  std::string text;
  ((text += parts), ...);
  return text;
}

[[nodiscard]] std::string joined(std::span<const std::string> parts, std::string_view separator);

// Prose of our own, broken at spaces to fit a narrow terminal.
[[nodiscard]] std::vector<std::string> wrapped_lines(std::string_view prose);

// Whether it is UTF-8 without NUL.
[[nodiscard]] bool is_text(std::string_view bytes);

// One line for a terminal. Whatever could steer it or reorder the line is spelled out, as in \x1b.
[[nodiscard]] std::string printable(std::string_view line);

// As one word of a shell command, for hints that people paste.
[[nodiscard]] std::string shell_word(std::string_view word);

// The candidate that `typed` is a likely slip for.
[[nodiscard]] std::optional<std::string> closest(std::string_view typed,
                                                 std::span<const std::string> candidates);

}  // namespace pqwrap::cli

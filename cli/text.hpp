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

// Someone's text, printable and indented, so that it cannot pass for a line that names its sender.
// No row is longer than `columns`, or the terminal would go on at its left edge. `taken` columns of
// the first row are in use already.
[[nodiscard]] std::string indented(std::string_view text, std::size_t columns,
                                   std::size_t taken = 0);

// From UTF-8 and back. A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::wstring widened(std::string_view text);
[[nodiscard]] std::string narrowed(std::wstring_view text);

// As one word of a shell command, for hints that people paste.
[[nodiscard]] std::string shell_word(std::string_view word);

// The candidate that `typed` is a likely slip for.
[[nodiscard]] std::optional<std::string> closest(std::string_view typed,
                                                 std::span<const std::string> candidates);

}  // namespace pqwrap::cli

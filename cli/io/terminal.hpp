// Reading from a person at a terminal.
#pragma once

#include <functional>

#include "io/console.hpp"
#include "io/file.hpp"

namespace pqwrap::cli {

// The width of the terminal on standard output, or a very large one if it does not say.
[[nodiscard]] std::size_t screen_columns();

// Waits until no other pqwrap is asking for something on this terminal, as one in the same pipeline
// may be. The turn lasts as long as the file.
[[nodiscard]] File take_terminal();
// After a failure, drops what is left of a paste, which the shell would run as commands.
void discard_unread_paste();

// Lines, which can be edited, up to Ctrl-D.
[[nodiscard]] Bytes read_typed(const File& terminal, const Console& console);

// A paste, with lines of any length, up to Ctrl-D. `what` is asked for, as in "the card".
[[nodiscard]] Bytes read_pasted(const File& terminal, const Console& console,
                                std::string_view what);

// Whether ask() would reach a person.
[[nodiscard]] bool can_ask(const Console& console);
// Nothing after Ctrl-D.
[[nodiscard]] std::optional<std::string> ask_for_line(std::string_view prompt);
using AskForLine = std::function<std::optional<std::string>(std::string_view prompt)>;
// True only if the answer is yes.
[[nodiscard]] bool ask(std::string_view question, const AskForLine& read = ask_for_line);
// The same, even if standard input is a file or a pipe. Nothing if no person is there.
[[nodiscard]] std::optional<bool> ask_beside_input(const Console& console,
                                                   std::string_view question);
// Neither shows nor keeps what is typed meanwhile. False after Ctrl-D.
[[nodiscard]] bool await_enter(const Console& console, std::string_view why);

}  // namespace pqwrap::cli

// Reading from a person at a terminal.
#pragma once

#include "io/console.hpp"
#include "io/file.hpp"

namespace pqwrap::cli {

// Lines, which can be edited, up to Ctrl-D.
[[nodiscard]] Bytes read_typed(const File& terminal, const Console& console);

// A paste, with lines of any length, up to Ctrl-D. `what` is asked for, as in "the card".
[[nodiscard]] Bytes read_pasted(const File& terminal, const Console& console,
                                std::string_view what);

// Whether ask() would reach a person.
[[nodiscard]] bool can_ask(const Console& console);
// True only if the answer is yes.
[[nodiscard]] bool ask(std::string_view question);

}  // namespace pqwrap::cli

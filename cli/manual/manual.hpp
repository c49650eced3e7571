// The files that are made from the syntax when the command is built.
#pragma once

#include "syntax.hpp"

namespace pqwrap::cli {

[[nodiscard]] std::string man_page();
[[nodiscard]] std::string bash_completion();
[[nodiscard]] std::string zsh_completion();
[[nodiscard]] std::string fish_completion();

}  // namespace pqwrap::cli

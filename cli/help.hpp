#pragma once

#include "syntax.hpp"

namespace pqwrap::cli {

// The text of --help, for one command or, given null, for all.
[[nodiscard]] std::string help_for(const Command* command);

}  // namespace pqwrap::cli

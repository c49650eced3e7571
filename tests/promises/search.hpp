// Judges a script, and cuts one that fails down to what matters.
#pragma once

#include "world.hpp"

namespace pqwrap::promises {

[[nodiscard]] Violations check(const Script& script);

// A script that still breaks `rule`, and from which no step or detail can be taken.
[[nodiscard]] Script shrink(Script script, const std::string& rule);

}  // namespace pqwrap::promises

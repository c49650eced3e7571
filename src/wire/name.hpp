// Names of devices and contacts.
#pragma once

#include <string>

#include "base/result.hpp"

namespace pqwrap::wire {

// Whether a name may be stored and shown: UTF-8 of a bounded size, with nothing that steers a
// terminal or reorders a line. The rule lists code points, so it is the same in every Unicode
// version.
[[nodiscard]] bool is_valid_name(std::string_view name);

// A name as the user typed it, trimmed and in NFC. It may be empty.
[[nodiscard]] Result<std::string> tidy_name(std::string_view name);

// Equal for names that differ only in case or normalisation.
[[nodiscard]] Result<std::string> fold_name(std::string_view name);

}  // namespace pqwrap::wire

// The failures that several parts of the store can meet, worded once.
#pragma once

#include <system_error>

#include "base/result.hpp"

namespace pqwrap::store {

// `problem` completes "the home is damaged: ".
[[nodiscard]] std::unexpected<Error> damaged(std::string_view problem);
[[nodiscard]] std::unexpected<Error> read_only();
[[nodiscard]] std::unexpected<Error> full();
[[nodiscard]] std::unexpected<Error> locked();
[[nodiscard]] std::unexpected<Error> superseded();
// `action` completes "cannot ".
[[nodiscard]] std::unexpected<Error> system_failure(std::string_view action, std::error_code code);

// Mistakes of the caller's.
[[nodiscard]] std::unexpected<Error> transaction_over();
[[nodiscard]] std::unexpected<Error> transaction_only_reads();

}  // namespace pqwrap::store

// The links of release 1.0, which gave no dates to their keys.
#pragma once

#include "messaging/sessions.hpp"

namespace pqwrap::messaging {

// The date of the last message in any of its sessions, or else 1970.
[[nodiscard]] Result<Time> last_use_in_schema_1(store::Records records);
// Their skipped keys and superseded sessions count their age from now.
[[nodiscard]] Result<> migrate_from_schema_1(store::Records records, Sessions& sessions);

}  // namespace pqwrap::messaging

#pragma once

#include "device/core.hpp"

namespace pqwrap::device {

// Brings the records of an older release up to our schema, in one transaction.
[[nodiscard]] Result<> migrate(Core& core);

}  // namespace pqwrap::device

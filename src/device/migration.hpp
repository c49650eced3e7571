#pragma once

#include "device/core.hpp"

namespace pqwrap::device {

// Brings the records of an older release up to our schema, in one transaction. It fails with
// `store_locked` while a program of that release has the home open.
[[nodiscard]] Result<> migrate(Core& core);

}  // namespace pqwrap::device

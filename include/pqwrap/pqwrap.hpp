// The whole C++ interface.
#pragma once

#include "pqwrap/armor.hpp"    // IWYU pragma: export
#include "pqwrap/device.hpp"   // IWYU pragma: export
#include "pqwrap/message.hpp"  // IWYU pragma: export

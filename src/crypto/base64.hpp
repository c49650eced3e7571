// OpenSSL's base64, for public names. It is not constant in time, so it is not for secrets.
#pragma once

#include <string>

#include "pqwrap/bytes.hpp"

namespace pqwrap::crypto {

[[nodiscard]] std::string base64(ByteView bytes);

}  // namespace pqwrap::crypto

// The text form of cards and messages, made to survive chat apps.
#pragma once

#include "pqwrap/types.hpp"

namespace pqwrap {

// Whether data that starts so is a binary object. Their first bytes start no text.
[[nodiscard]] PQWRAP_API bool is_binary(ByteView start);

[[nodiscard]] PQWRAP_API Result<std::string> armor(ByteView object);

// Every armored object in `text`, in order, or why that one cannot be read.
[[nodiscard]] PQWRAP_API std::vector<Result<Bytes>> dearmor(std::string_view text);

}  // namespace pqwrap

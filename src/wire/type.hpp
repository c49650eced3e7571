#pragma once

#include "wire/reader.hpp"

namespace pqwrap::wire {

// The first byte of every object, in bits 10vvkkkk: the version less one, then the kind. No text in
// UTF-8 starts with such a byte.
enum class Type : std::uint8_t {
  card = 0x81,
  sealed = 0x82,
  sealed_stream = 0x83,
  wrapped = 0x84,
  wrapped_stream = 0x85,
  backup = 0x86,
  link_bundle = 0x87,
};

[[nodiscard]] Result<Type> type_of(ByteView object);
// Reads the first byte, and says what the object is instead if that is not `expected`.
[[nodiscard]] Result<> expect_type(Reader& reader, Type expected);
// The error for an object of the type `found` where `wanted`, as in "a message", belongs.
[[nodiscard]] std::unexpected<Error> wrong_type(Type found, std::string_view wanted);

}  // namespace pqwrap::wire

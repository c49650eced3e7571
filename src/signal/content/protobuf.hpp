// The wire format of Protocol Buffers, one level at a time.
#pragma once

#include <initializer_list>
#include <optional>

#include "wire/reader.hpp"

namespace pqwrap::signal {

enum class WireType : std::uint8_t { varint = 0, fixed64 = 1, sized = 2, fixed32 = 5 };

// Views borrow from the message.
struct Field {
  std::uint32_t number = 0;
  WireType type = WireType::varint;
  std::uint64_t value = 0;  // Of a varint.
  ByteView payload;         // Of every other type.
  ByteView encoded;         // The whole field, with its tag.
};

// Field numbers below 64.
class FieldSet {
 public:
  constexpr FieldSet() = default;
  constexpr FieldSet(std::initializer_list<std::uint32_t> numbers) {
    for (const std::uint32_t number : numbers) bits_ |= std::uint64_t{1} << number;
  }
  [[nodiscard]] constexpr bool has(std::uint32_t number) const {
    return number < 64 && ((bits_ >> number) & 1U) != 0;
  }

 private:
  std::uint64_t bits_ = 0;
};

// Varints may be longer than they need to be, as in every protobuf parser. What parsers read in
// different ways is refused: groups, and numbers that overflow their place.
[[nodiscard]] Result<Field> read_field(wire::Reader& reader);
[[nodiscard]] Result<std::uint64_t> read_varint(wire::Reader& reader);
// A tag, a length or a number of 32 bits, which some parsers read from at most five bytes.
[[nodiscard]] Result<std::uint32_t> read_short_varint(wire::Reader& reader);

// Calls `visit`, which returns a Result<>, for each field until one fails.
template <class Visit>
[[nodiscard]] Result<> for_each_field(ByteView message, const Visit& visit) {
  wire::Reader reader(message, "the Signal content");
  while (reader.remaining() > 0) TRY(visit(TRY(read_field(reader))));
  return {};
}

// The rest are for messages that are known to be well formed.

[[nodiscard]] std::vector<Field> fields_of(ByteView message);
[[nodiscard]] std::optional<Field> last_field(ByteView message, std::uint32_t number);
// The value of the last field with that number, or else what protobuf takes a missing one for.
[[nodiscard]] ByteView bytes_at(ByteView message, std::uint32_t number);
[[nodiscard]] std::uint64_t number_at(ByteView message, std::uint32_t number);
// The message with `payload` in each field of that number.
[[nodiscard]] Bytes with_field(ByteView message, std::uint32_t number, ByteView payload);
[[nodiscard]] Bytes without_field(ByteView message, std::uint32_t number);
[[nodiscard]] Bytes only_fields(ByteView message, FieldSet kept);

void append_field(Bytes& message, std::uint32_t number, ByteView payload);

}  // namespace pqwrap::signal

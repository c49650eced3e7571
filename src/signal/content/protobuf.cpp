#include "signal/content/protobuf.hpp"

#include <limits>

#include "wire/writer.hpp"

namespace pqwrap::signal {
namespace {

Result<> read_value(wire::Reader& reader, Field& field) {
  switch (field.type) {
    case WireType::varint:
      field.value = TRY(read_varint(reader));
      return {};
    case WireType::fixed64:
      field.payload = TRY(reader.bytes(8));
      return {};
    case WireType::sized:
      field.payload = TRY(reader.bytes(TRY(read_short_varint(reader))));
      return {};
    case WireType::fixed32:
      field.payload = TRY(reader.bytes(4));
      return {};
  }
  return reader.reject("has a field of an unknown type");
}

}  // namespace

Result<std::uint64_t> read_varint(wire::Reader& reader) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const std::uint8_t byte = TRY(reader.u8());
    if (shift == 63 && byte > 1) break;
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  return reader.reject("has an oversized number");
}

Result<std::uint32_t> read_short_varint(wire::Reader& reader) {
  const std::size_t before = reader.remaining();
  const std::uint64_t value = TRY(read_varint(reader));
  if (before - reader.remaining() > 5 || value > std::numeric_limits<std::uint32_t>::max()) {
    return reader.reject("has a number that is too long for its place");
  }
  return static_cast<std::uint32_t>(value);
}

Result<Field> read_field(wire::Reader& reader) {
  const std::size_t start = reader.consumed().size();
  const std::uint32_t tag = TRY(read_short_varint(reader));
  Field field{.number = tag >> 3U, .type = static_cast<WireType>(tag & 7U)};
  if (field.number == 0) return reader.reject("has a field without a number");
  TRY(read_value(reader, field));
  field.encoded = reader.consumed().subspan(start);
  return field;
}

std::vector<Field> fields_of(ByteView message) {
  std::vector<Field> fields;
  wire::Reader reader(message, "the Signal content");
  while (reader.remaining() > 0) fields.push_back(read_field(reader).value());
  return fields;
}

std::optional<Field> last_field(ByteView message, std::uint32_t number) {
  std::optional<Field> last;
  wire::Reader reader(message, "the Signal content");
  while (reader.remaining() > 0) {
    if (const Field field = read_field(reader).value(); field.number == number) last = field;
  }
  return last;
}

ByteView bytes_at(ByteView message, std::uint32_t number) {
  return last_field(message, number).value_or(Field{}).payload;
}

std::uint64_t number_at(ByteView message, std::uint32_t number) {
  return last_field(message, number).value_or(Field{}).value;
}

Bytes with_field(ByteView message, std::uint32_t number, ByteView payload) {
  Bytes copy;
  for (const Field& field : fields_of(message)) {
    if (field.number == number) {
      append_field(copy, number, payload);
    } else {
      wire::Writer(copy).bytes(field.encoded);
    }
  }
  return copy;
}

Bytes without_field(ByteView message, std::uint32_t number) {
  Bytes copy;
  for (const Field& field : fields_of(message)) {
    if (field.number != number) wire::Writer(copy).bytes(field.encoded);
  }
  return copy;
}

Bytes only_fields(ByteView message, FieldSet kept) {
  Bytes copy;
  for (const Field& field : fields_of(message)) {
    if (kept.has(field.number)) wire::Writer(copy).bytes(field.encoded);
  }
  return copy;
}

void append_field(Bytes& message, std::uint32_t number, ByteView payload) {
  const std::uint64_t tag = (std::uint64_t{number} << 3U) | std::to_underlying(WireType::sized);
  wire::Writer(message).varint(tag).sized(payload);
}

}  // namespace pqwrap::signal

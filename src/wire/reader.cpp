#include "wire/reader.hpp"

#include <limits>

namespace pqwrap::wire {

Result<std::uint16_t> Reader::u16() { return static_cast<std::uint16_t>(TRY(big_endian(2))); }
Result<std::uint32_t> Reader::u32() { return static_cast<std::uint32_t>(TRY(big_endian(4))); }
Result<std::uint64_t> Reader::u64() { return big_endian(8); }

Result<std::uint32_t> Reader::varint() {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 35; shift += 7) {
    const std::uint8_t byte = TRY(u8());
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte >= 0x80) continue;
    const bool padded = byte == 0 && shift > 0;
    if (padded || value > std::numeric_limits<std::uint32_t>::max()) break;
    return static_cast<std::uint32_t>(value);
  }
  return reject("has a badly encoded number");
}

Result<ByteView> Reader::sized(std::size_t limit) {
  const std::size_t size = TRY(varint());
  if (size > limit) return reject("has a field that is too long", Errc::too_large);
  return bytes(size);
}

ByteView Reader::rest() { return input_.subspan(std::exchange(position_, input_.size())); }

Result<> Reader::finish() const {
  if (remaining() > 0) return reject("has extra bytes at its end");
  return {};
}

std::unexpected<Error> Reader::reject(std::string_view problem, Errc code) const {
  return fail(code, std::string(subject_).append(" ").append(problem));
}

std::unexpected<Error> Reader::cut_off() const { return reject("is cut off", Errc::truncated); }

Result<std::uint64_t> Reader::big_endian(std::size_t size) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : TRY(bytes(size))) value = (value << 8U) | byte;
  return value;
}

}  // namespace pqwrap::wire

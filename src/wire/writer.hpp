#pragma once

#include <array>
#include <concepts>
#include <cstring>
#include <string>

#include "crypto/secret.hpp"

namespace pqwrap::wire {

template <std::unsigned_integral Number>
[[nodiscard]] constexpr std::array<std::uint8_t, sizeof(Number)> big_endian(Number value) {
  std::array<std::uint8_t, sizeof(Number)> bytes{};
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[bytes.size() - 1 - index] = static_cast<std::uint8_t>(value >> (8 * index));
  }
  return bytes;
}

// Appends to Bytes or SecretBytes what Reader reads.
template <class Buffer>
class Writer {
 public:
  explicit Writer(Buffer& out) : out_(&out) {}

  Writer& bytes(ByteView bytes) {
    if (!bytes.empty()) std::memcpy(space(bytes.size()).data(), bytes.data(), bytes.size());
    return *this;
  }
  Writer& u8(std::uint8_t value) {
    out_->push_back(value);
    return *this;
  }
  Writer& u16(std::uint16_t value) { return bytes(big_endian(value)); }
  Writer& u32(std::uint32_t value) { return bytes(big_endian(value)); }
  Writer& u64(std::uint64_t value) { return bytes(big_endian(value)); }
  Writer& varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) u8(static_cast<std::uint8_t>(value | 0x80U));
    return u8(static_cast<std::uint8_t>(value));
  }
  Writer& sized(ByteView content) { return varint(content.size()).bytes(content); }

  // Room for the caller to fill, valid until the next write.
  [[nodiscard]] crypto::MutableBytes space(std::size_t count) {
    out_->resize(out_->size() + count);
    return std::span(*out_).last(count);
  }

 private:
  Buffer* out_;
};

[[nodiscard]] std::string hex(ByteView bytes);

}  // namespace pqwrap::wire

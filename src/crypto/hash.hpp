// Hashes and key derivation. Each takes its input as parts, which it joins with nothing between.
#pragma once

#include <initializer_list>

#include "crypto/secret.hpp"

namespace pqwrap::crypto {

using Parts = std::initializer_list<ByteView>;
using Digest = std::array<std::uint8_t, 32>;

enum class Hash : std::uint8_t { sha256, sha384, sha512 };

[[nodiscard]] Digest sha256(Parts input);
void sha3_256(Parts input, std::span<std::uint8_t, 32> out);
void shake256(Parts input, MutableBytes out);

// Cuts the result to the size of `out`, which is at most the hash's.
void hmac(Hash hash, ByteView key, Parts input, MutableBytes out);
void hkdf_expand(Hash hash, ByteView key, Parts info, MutableBytes out);

// HMAC-SHA256 as a new secret of the role `Key`.
template <class Key>
[[nodiscard]] Key derive(ByteView key, Parts input) {
  Key derived;
  hmac(Hash::sha256, key, input, derived.writable());
  return derived;
}

// The first bytes of HMAC-SHA256, for a value that may be public.
template <std::size_t Size>
[[nodiscard]] std::array<std::uint8_t, Size> mac(ByteView key, Parts input) {
  std::array<std::uint8_t, Size> tag{};
  hmac(Hash::sha256, key, input, tag);
  return tag;
}

template <std::size_t Size>
[[nodiscard]] std::array<std::uint8_t, Size> prefix(const Digest& digest) {
  static_assert(Size <= std::tuple_size_v<Digest>);
  std::array<std::uint8_t, Size> start{};
  std::copy_n(digest.begin(), Size, start.begin());
  return start;
}

struct Argon2Cost {
  std::uint32_t memory_kib;
  std::uint32_t passes;
  std::uint32_t lanes;
};

void argon2id(ByteView passphrase, ByteView salt, const Argon2Cost& cost, MutableBytes out);

}  // namespace pqwrap::crypto

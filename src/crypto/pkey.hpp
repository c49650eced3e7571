// OpenSSL's ML-KEM and X25519, the parts that the KEMs are made of.
#pragma once

#include <optional>

#include "crypto/kem.hpp"

namespace pqwrap::crypto::pkey {

inline constexpr const char* x25519 = "X25519";
inline constexpr std::size_t x25519_size = 32;

// Both give null if OpenSSL's checks refuse the key.
[[nodiscard]] KeyHandle import_public(const char* algorithm, ByteView bytes);
[[nodiscard]] KeyHandle import_private(const char* algorithm, ByteView bytes);
// ML-KEM.KeyGen_internal, from d and z.
[[nodiscard]] KeyHandle generate(const char* algorithm, std::span<const std::uint8_t, 64> seed);
void append_public(const KeyHandle& key, Bytes& out);

// ML-KEM.Encaps_internal and ML-KEM.Decaps. OpenSSL means the choice of `m` for tests. We always
// draw it, from the same generator, so that the vectors and transcripts test the path that ships.
[[nodiscard]] Encapsulation encapsulate(const KeyHandle& key, std::span<const std::uint8_t, 32> m);
[[nodiscard]] SharedSecret decapsulate(const KeyHandle& key, ByteView ciphertext);

// X25519. Gives nothing if `theirs` has a small order.
[[nodiscard]] std::optional<SharedSecret> agree(const KeyHandle& ours, const KeyHandle& theirs);

}  // namespace pqwrap::crypto::pkey

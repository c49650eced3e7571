// Hashes and key derivation. Each takes its input as parts, which it joins with nothing between.
#pragma once

#include <initializer_list>
#include <memory>

#include "crypto/secret.hpp"

struct evp_mac_ctx_st;

namespace pqwrap::crypto {

using Parts = std::initializer_list<ByteView>;
using Digest = std::array<std::uint8_t, 32>;

enum class Hash : std::uint8_t { sha256, sha384, sha512 };

[[nodiscard]] Digest sha256(Parts input);
void sha3_256(Parts input, std::span<std::uint8_t, 32> out);
void shake256(Parts input, MutableBytes out);

void hkdf_expand(Hash hash, ByteView key, Parts info, MutableBytes out);

// HMAC under one key, which costs more to set and to wipe than a short input does. One thread at a
// time.
class Hmac {
 public:
  explicit Hmac(ByteView key, Hash hash = Hash::sha256);

  // Cuts the result to the size of `out`, which is at most the hash's.
  void compute(Parts input, MutableBytes out);

  // The result as a new secret of the role `Key`.
  template <class Key>
  [[nodiscard]] Key derive(Parts input) {
    Key derived;
    compute(input, derived.writable());
    return derived;
  }

  // Its first bytes, for a value that may be public.
  template <std::size_t Size>
  [[nodiscard]] std::array<std::uint8_t, Size> mac(Parts input) {
    std::array<std::uint8_t, Size> tag{};
    compute(input, tag);
    return tag;
  }

 private:
  struct GiveBack {
    Hash hash;
    void operator()(evp_mac_ctx_st* context) const;
  };

  std::unique_ptr<evp_mac_ctx_st, GiveBack> context_;
  bool used_ = false;
};

// For a key that is used once, with SHA-256.
template <class Key>
[[nodiscard]] Key derive(ByteView key, Parts input) {
  return Hmac(key).derive<Key>(input);
}

template <std::size_t Size>
[[nodiscard]] std::array<std::uint8_t, Size> mac(ByteView key, Parts input) {
  return Hmac(key).mac<Size>(input);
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

#pragma once

#include "crypto/hash.hpp"

struct evp_cipher_ctx_st;

namespace pqwrap::crypto {

using AeadKey = Secret<struct AeadRole>;
using Nonce = std::array<std::uint8_t, 12>;
inline constexpr std::size_t tag_size = 16;

// AES-256-GCM under one key. The caller never repeats a nonce. One thread at a time.
class Aead {
 public:
  explicit Aead(const AeadKey& key);

  // `out` is tag_size longer than the parts of `plaintext` together.
  void seal(const Nonce& nonce, Parts associated, Parts plaintext, MutableBytes out);
  // `out` is tag_size shorter than `ciphertext`. On failure it is wiped.
  [[nodiscard]] bool open(const Nonce& nonce, Parts associated, ByteView ciphertext,
                          MutableBytes out);

 private:
  struct Free {
    void operator()(evp_cipher_ctx_st* context) const;
  };

  void begin(const Nonce& nonce, Parts associated, bool sealing);
  void update(ByteView input, std::uint8_t* out);

  std::unique_ptr<evp_cipher_ctx_st, Free> context_;
};

}  // namespace pqwrap::crypto

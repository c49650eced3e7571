// The key schedule of HPKE's base mode, RFC 9180 section 5.1. OpenSSL's own has no ML-KEM.
#pragma once

#include "crypto/hash.hpp"
#include "pqwrap/types.hpp"

namespace pqwrap::sealing::hpke {

struct Suite {
  std::uint16_t kem_id;
  std::uint16_t kdf_id;
  std::uint16_t aead_id;
  crypto::Hash hash;
  std::size_t hash_size;

  // With HKDF-SHA256 and AES-256-GCM. Other suites serve the public test vectors.
  [[nodiscard]] static Suite of(Kem kem);
};

// Fills `key` and `base_nonce`, whose sizes are the suite's Nk and Nn.
void key_schedule(const Suite& suite, ByteView shared_secret, ByteView info,
                  crypto::MutableBytes key, crypto::MutableBytes base_nonce);

}  // namespace pqwrap::sealing::hpke

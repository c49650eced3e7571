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

// Holds the key_schedule_context, which is the same for every message with one `info`.
class KeySchedule {
 public:
  KeySchedule(const Suite& suite, ByteView info);

  // Fills `key` and `base_nonce`, whose sizes are the suite's Nk and Nn.
  void run(ByteView shared_secret, crypto::MutableBytes key, crypto::MutableBytes base_nonce) const;

 private:
  void labeled_extract(ByteView salt, std::string_view label, ByteView ikm,
                       crypto::MutableBytes out) const;

  Suite suite_;
  Bytes domain_;
  Bytes context_;
};

}  // namespace pqwrap::sealing::hpke

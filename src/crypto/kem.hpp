// ML-KEM-768, ML-KEM-1024 and X-Wing behind one interface. Keys never change, so threads may share
// them.
#pragma once

#include "base/result.hpp"
#include "crypto/secret.hpp"
#include "pqwrap/types.hpp"

struct evp_pkey_st;

namespace pqwrap {

[[nodiscard]] constexpr bool is_known(Kem kem) {
  return kem == Kem::ml_kem_768 || kem == Kem::ml_kem_1024 || kem == Kem::x_wing;
}

}  // namespace pqwrap

namespace pqwrap::crypto {

using SharedSecret = Secret<struct SharedRole>;
// A private key as it is stored. X-Wing uses the first half.
using KemSeed = Secret<struct SeedRole, 64>;
// The randomness of one encapsulation. ML-KEM uses the first half.
using KemCoins = Secret<struct CoinsRole, 64>;
using KeyHandle = std::shared_ptr<evp_pkey_st>;

[[nodiscard]] std::size_t public_key_size(Kem kem);
[[nodiscard]] std::size_t ciphertext_size(Kem kem);

struct Encapsulation {
  Bytes ciphertext;
  SharedSecret secret;
};

// A key that has passed the checks of FIPS 203, section 7.2.
class PublicKey {
 public:
  [[nodiscard]] static Result<PublicKey> parse(Kem kem, ByteView bytes);

  [[nodiscard]] Kem kem() const { return kem_; }
  [[nodiscard]] const Bytes& bytes() const { return bytes_; }
  [[nodiscard]] Encapsulation encapsulate(const Random& random = fill_random) const;

 private:
  PublicKey(Kem kem, Bytes bytes, KeyHandle lattice, KeyHandle curve);

  Kem kem_;
  Bytes bytes_;
  KeyHandle lattice_;
  KeyHandle curve_;  // Of X-Wing alone.
};

class PrivateKey {
 public:
  PrivateKey(Kem kem, const KemSeed& seed);

  [[nodiscard]] Kem kem() const { return kem_; }
  [[nodiscard]] const Bytes& public_bytes() const { return public_bytes_; }
  // A wrong ciphertext of the right size yields an unrelated secret, or else this error.
  [[nodiscard]] Result<SharedSecret> decapsulate(ByteView ciphertext) const;

 private:
  Kem kem_;
  Bytes public_bytes_;
  KeyHandle lattice_;
  KeyHandle curve_;  // Of X-Wing alone.
};

}  // namespace pqwrap::crypto

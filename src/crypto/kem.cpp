#include "crypto/kem.hpp"

#include "crypto/hash.hpp"
#include "crypto/openssl.hpp"
#include "crypto/pkey.hpp"

namespace pqwrap::crypto {
namespace {

using pkey::x25519;
using pkey::x25519_size;

const char* lattice_name(Kem kem) { return kem == Kem::ml_kem_1024 ? "ML-KEM-1024" : "ML-KEM-768"; }

// X-Wing's keys and ciphertexts are ML-KEM-768's, followed by X25519's.
std::size_t curve_size(Kem kem) { return kem == Kem::x_wing ? x25519_size : 0; }

KeyHandle curve_key(std::span<const std::uint8_t, x25519_size> scalar) {
  KeyHandle key = pkey::import_private(x25519, scalar);
  check(key.get());
  return key;
}

// X25519 clears the cofactor of every scalar, so any one of them shows a point of small order.
bool has_large_order(const KeyHandle& point) {
  // Never destroyed, since a host's threads may outlast the static objects.
  static const auto* const probe =
      new KeyHandle(curve_key(std::array<std::uint8_t, x25519_size>{}));
  return point && pkey::agree(*probe, point);
}

// The combiner of draft-connolly-cfrg-xwing-kem.
SharedSecret combine(const SharedSecret& lattice, const SharedSecret& curve, ByteView ciphertext,
                     ByteView public_key) {
  SharedSecret secret;
  sha3_256({lattice.expose(), curve.expose(), ciphertext.last(x25519_size),
            public_key.last(x25519_size), bytes_of(R"(\.//^\)")},
           secret.writable());
  return secret;
}

}  // namespace

std::size_t public_key_size(Kem kem) {
  return (kem == Kem::ml_kem_1024 ? 1568 : 1184) + curve_size(kem);
}

std::size_t ciphertext_size(Kem kem) {
  return (kem == Kem::ml_kem_1024 ? 1568 : 1088) + curve_size(kem);
}

PublicKey::PublicKey(Kem kem, Bytes bytes, KeyHandle lattice, KeyHandle curve)
    : kem_(kem), bytes_(std::move(bytes)), lattice_(std::move(lattice)), curve_(std::move(curve)) {}

Result<PublicKey> PublicKey::parse(Kem kem, ByteView bytes) {
  if (bytes.size() != public_key_size(kem)) {
    return fail(Errc::invalid_key, "a public key has the wrong size");
  }
  KeyHandle lattice =
      pkey::import_public(lattice_name(kem), bytes.first(bytes.size() - curve_size(kem)));
  if (!lattice) return fail(Errc::invalid_key, "a public key fails the modulus check of FIPS 203");

  KeyHandle curve;
  if (kem == Kem::x_wing) {
    curve = pkey::import_public(x25519, bytes.last(x25519_size));
    if (!has_large_order(curve))
      return fail(Errc::invalid_key, "a public key has a weak X25519 half");
  }
  return PublicKey(kem, Bytes(bytes.begin(), bytes.end()), std::move(lattice), std::move(curve));
}

Encapsulation PublicKey::encapsulate(const Random& random) const {
  const auto coins = KemCoins::random(random);
  Encapsulation result = pkey::encapsulate(lattice_, coins.expose().first<32>());
  if (kem_ != Kem::x_wing) return result;

  const KeyHandle ephemeral = curve_key(coins.expose().last<x25519_size>());
  pkey::append_public(ephemeral, result.ciphertext);
  const auto agreed = pkey::agree(ephemeral, curve_);
  if (!agreed) openssl_failed();
  result.secret = combine(result.secret, *agreed, result.ciphertext, bytes_);
  return result;
}

PrivateKey::PrivateKey(Kem kem, const KemSeed& seed) : kem_(kem) {
  if (kem == Kem::x_wing) {
    Secret<struct ExpandedRole, 96> expanded;
    shake256({seed.expose().first<32>()}, expanded.writable());
    lattice_ = pkey::generate(lattice_name(kem), expanded.expose().first<64>());
    curve_ = curve_key(expanded.expose().last<x25519_size>());
  } else {
    lattice_ = pkey::generate(lattice_name(kem), seed.expose());
  }
  pkey::append_public(lattice_, public_bytes_);
  if (curve_) pkey::append_public(curve_, public_bytes_);
}

Result<SharedSecret> PrivateKey::decapsulate(ByteView ciphertext) const {
  if (ciphertext.size() != ciphertext_size(kem_)) {
    return fail(Errc::malformed, "a KEM ciphertext has the wrong size");
  }
  SharedSecret secret =
      pkey::decapsulate(lattice_, ciphertext.first(ciphertext.size() - curve_size(kem_)));
  if (kem_ != Kem::x_wing) return secret;

  const KeyHandle ephemeral = pkey::import_public(x25519, ciphertext.last(x25519_size));
  const auto agreed = ephemeral ? pkey::agree(curve_, ephemeral) : std::nullopt;
  if (!agreed) return fail(Errc::authentication_failed, "a KEM ciphertext has a weak X25519 half");
  return combine(secret, *agreed, ciphertext, public_bytes_);
}

}  // namespace pqwrap::crypto

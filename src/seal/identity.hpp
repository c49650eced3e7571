// Who a device is: docs/protocol.md, "Identities and cards".
#pragma once

#include <tuple>

#include "crypto/hash.hpp"
#include "crypto/kem.hpp"
#include "seal/hpke.hpp"
#include "wire/reader.hpp"

namespace pqwrap::sealing {

using Fingerprint = crypto::Digest;
// Lets a misaddressed message say so, and a recipient find its entry in a stream.
using Hint = std::array<std::uint8_t, 2>;

[[nodiscard]] inline Hint hint_of(const Fingerprint& fingerprint) {
  return crypto::prefix<2>(fingerprint);
}

// The key is kept as bytes, since parsing it costs more than most messages do.
struct PublicIdentity {
  Kem kem = Kem::ml_kem_768;
  Bytes key;
  std::string name;

  // Checks the key and the name.
  [[nodiscard]] static Result<PublicIdentity> read(wire::Reader& reader);
  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] Fingerprint fingerprint() const;

  static auto fields(auto& self) { return std::tie(self.kem, self.key, self.name); }
};

struct OwnIdentity {
  OwnIdentity(Kem kem, const crypto::KemSeed& seed, std::string name);

  crypto::PrivateKey key;
  PublicIdentity identity;
  Fingerprint fingerprint;
  hpke::KeySchedule sealing;
};

// What it takes to encapsulate to a device.
struct Addressee {
  [[nodiscard]] static Result<Addressee> of(const PublicIdentity& identity);

  Fingerprint fingerprint;
  crypto::PublicKey key;
  hpke::KeySchedule sealing;
};

// The KEM and hint that start a sealed message or an opening.
struct Address {
  static constexpr std::size_t size = 3;

  [[nodiscard]] static Result<Address> read(wire::Reader& reader);
  [[nodiscard]] static Address of(const Addressee& addressee);
  [[nodiscard]] std::array<std::uint8_t, size> encode() const;
  // Fails with `wrong_recipient` unless this names `self`.
  [[nodiscard]] Result<> check(const OwnIdentity& self) const;

  Kem kem;
  Hint hint;
};

// A device's line of a safety number.
[[nodiscard]] std::string safety_digits(Fingerprint fingerprint);

}  // namespace pqwrap::sealing

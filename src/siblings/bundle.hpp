// The outside of a link bundle: docs/protocol.md, D1 and D2.
#pragma once

#include "seal/identity.hpp"

namespace pqwrap::siblings {

// The start of a bundle. It borrows from the bytes that it was read from, and is not authenticated.
struct BundleHeader {
  [[nodiscard]] static Result<BundleHeader> read(wire::Reader& reader);
  // The size of the whole bundle.
  [[nodiscard]] std::size_t bundle_size() const;

  sealing::Address address;
  ByteView encapsulation;
  std::size_t plaintext_size = 0;
  ByteView bytes;
};

// Only `to` can open it. Anyone can make one, so it is worth nothing until its number is compared.
[[nodiscard]] Result<Bytes> seal_bundle(const sealing::Addressee& to, ByteView plaintext,
                                        const crypto::Random& random);
[[nodiscard]] Result<crypto::SecretBytes> open_bundle(const sealing::OwnIdentity& self,
                                                      ByteView bundle);

// What the user compares on both devices, as twelve groups of five digits.
[[nodiscard]] std::string link_number(const sealing::Fingerprint& recipient, ByteView bundle);

}  // namespace pqwrap::siblings

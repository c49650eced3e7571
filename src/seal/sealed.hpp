// One-shot messages to an identity key: docs/formats.md, "Sealed messages".
#pragma once

#include "seal/binding.hpp"
#include "seal/identity.hpp"

namespace pqwrap::sealing {

// Borrows from the bytes that it was parsed from.
struct SealedMessage {
  [[nodiscard]] static Result<SealedMessage> parse(ByteView bytes);

  Address address;
  ByteView encapsulation;
  ByteView ciphertext;
};

// HPKE's key schedule for all sealed messages to one device, which share their header.
[[nodiscard]] hpke::KeySchedule schedule_for(Kem kem, const Fingerprint& recipient);

[[nodiscard]] Result<Bytes> seal_message(const Addressee& to, ByteView plaintext,
                                         const Binding& binding);
// `Plaintext` is Bytes for what goes to the library's caller, and SecretBytes for what stays in it.
template <class Plaintext>
[[nodiscard]] Result<Plaintext> open_sealed(const OwnIdentity& self, const SealedMessage& message,
                                            const Binding& binding);

// Fails if a one-shot message, sealed or wrapped, cannot hold that much.
[[nodiscard]] Result<> check_one_shot_size(std::size_t plaintext_size);

}  // namespace pqwrap::sealing

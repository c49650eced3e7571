// One wrapped message to or from one device, within a transaction.
#pragma once

#include "device/hold_timer.hpp"
#include "device/records.hpp"
#include "device/transaction.hpp"
#include "seal/binding.hpp"
#include "session/message.hpp"

namespace pqwrap::device {

// Writes nothing but a new prekey of ours if it fails with `card_expired`.
[[nodiscard]] Result<Bytes> wrap_for(Transaction& transaction, const Peer& peer, ByteView content,
                                     const sealing::Binding& binding);

struct Unwrapped {
  Origin origin;
  Fingerprint sender{};
  bool confirmed = false;
  crypto::SecretBytes content;
  std::optional<Ticket> hold;
  bool reopened = false;  // With a held key.
};

// Only `spend` gives up the key. A peek finds the same and writes nothing if it succeeds.
enum class Mode : std::uint8_t { peek, spend };

// The binding stands in for the context in `options`. A failure writes nothing, but for the three
// that record a repair, which ask the transaction to commit despite them.
[[nodiscard]] Result<Unwrapped> unwrap(Transaction& transaction, const session::Message& message,
                                       const sealing::Binding& binding, const OpenOptions& options,
                                       Mode mode);

// The device that we have, or lately had, one of the message's sessions with.
[[nodiscard]] Result<std::optional<Fingerprint>> known_sender(const Transaction& transaction,
                                                              const session::Message& message);

// The error for a sender that OpenOptions::from or ::verified rules out.
[[nodiscard]] std::unexpected<Error> untrusted(Trust trust);

}  // namespace pqwrap::device

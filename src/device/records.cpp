#include "device/records.hpp"

#include "wire/writer.hpp"

namespace pqwrap::device {

Peer Peer::of(const sealing::PublicIdentity& identity) {
  return {.fingerprint = identity.fingerprint(), .identity = identity};
}

Peer Peer::of(const sealing::Card& card) {
  Peer peer = of(card.identity);
  peer.prekey = card.prekey;
  return peer;
}

Trust Peer::trust() const {
  if (standing == Standing::changed) return contact ? Trust::changed : Trust::unknown;
  return standing == Standing::verified ? Trust::verified : Trust::pinned;
}

Identity Peer::describe() const {
  return {.name = identity.name, .fingerprint = wire::hex(fingerprint), .kem = identity.kem};
}

}  // namespace pqwrap::device

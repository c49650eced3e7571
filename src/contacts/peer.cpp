#include "contacts/peer.hpp"

#include "crypto/hash.hpp"
#include "wire/writer.hpp"

namespace pqwrap::contacts {

Peer Peer::of(const sealing::PublicIdentity& identity) {
  return {.fingerprint = identity.fingerprint(), .identity = identity};
}

Peer Peer::of(const sealing::Card& card) {
  Peer peer = of(card.identity);
  peer.prekey = card.prekey;
  return peer;
}

Identity Peer::describe() const {
  return {.name = identity.name, .fingerprint = wire::hex(fingerprint), .kem = identity.kem};
}

void Peer::take_prekey(const std::optional<sealing::Prekey>& offered, Time now) {
  if (!offered || ever_confirmed) return;
  if (prekey && (prekey->key == offered->key || !offered->usable(now))) return;
  prekey = offered;
}

PeerId claim_id(std::string_view account, std::uint32_t device, const Fingerprint& key) {
  return crypto::sha256({bytes_of("claim"), key, wire::big_endian(device), bytes_of(account)});
}

}  // namespace pqwrap::contacts

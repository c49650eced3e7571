#pragma once

#include "pqwrap/types.hpp"
#include "seal/card.hpp"

namespace pqwrap::contacts {

using sealing::Fingerprint;
using ContactId = std::array<std::uint8_t, 16>;
// What a peer's sessions are kept under: its fingerprint, or else the id of a claim.
using PeerId = Fingerprint;

// Another device's public keys. How far they are trusted is in the record of a contact.
//
// One key can have several of these. One is the key itself, held by a contact or listed among the
// strangers. Each of the others is a claim: a Signal address has shown the key, and has not proved
// that it has it. A claim has its own prekey and its own sessions, so that whoever makes one
// neither sees nor disturbs what we have with the key's owner.
struct Peer {
  Fingerprint fingerprint{};
  sealing::PublicIdentity identity;
  std::optional<sealing::Prekey> prekey;
  std::optional<PeerId> claim;
  std::optional<ContactId> contact;  // Its holder. Of a stranger, whom it seems to belong to.
  bool ever_confirmed = false;       // From then on, only a session may bring a new prekey.
  Time seen;                         // When it last came up as a stranger.
  std::uint64_t arrival = 0;         // Its place in the order in which strangers came up.

  [[nodiscard]] static Peer of(const sealing::PublicIdentity& identity);
  [[nodiscard]] static Peer of(const sealing::Card& card);
  [[nodiscard]] const PeerId& id() const { return claim ? *claim : fingerprint; }
  [[nodiscard]] Identity describe() const;
  // Takes a card's prekey, unless a session has been confirmed or the card is an old one.
  void take_prekey(const std::optional<sealing::Prekey>& offered, Time now);

  static auto fields(auto& self) {
    return std::tie(self.fingerprint, self.identity, self.prekey, self.claim, self.contact,
                    self.ever_confirmed, self.seen, self.arrival);
  }
};

// The id of the claim that one device of a Signal account makes on a key.
[[nodiscard]] PeerId claim_id(std::string_view account, std::uint32_t device,
                              const Fingerprint& key);

}  // namespace pqwrap::contacts

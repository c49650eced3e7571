// The directory's keys: held ones, claims and strangers.
#include "contacts/directory.hpp"
#include "crypto/hash.hpp"
#include "wire/name.hpp"

namespace pqwrap::contacts {
namespace {

using store::Table;

crypto::Digest key_hash(const Peer& peer) { return crypto::sha256({peer.identity.key}); }

// Absent once cards of two contacts have had the name, so that neither is taken for the other.
using NameHolder = std::optional<Fingerprint>;

}  // namespace

Result<std::optional<Peer>> Directory::find_held(const Fingerprint& fingerprint) const {
  return records_.copy<Peer>(Table::peers, fingerprint);
}

Result<std::optional<Peer>> Directory::find_same_key(const Peer& peer) const {
  const auto held = TRY(records_.find<Fingerprint>(Table::peer_keys, key_hash(peer)));
  if (!held) return std::nullopt;
  return find_held(*held);
}

Result<std::optional<Peer>> Directory::find_claim(const PeerId& id) const {
  return records_.copy<Peer>(Table::claims, id);
}

Result<std::optional<Peer>> Directory::find_stranger(const Fingerprint& fingerprint) const {
  return records_.find<Peer>(Table::strangers, fingerprint);
}

Result<std::vector<Peer>> Directory::held_by(const ContactRecord& contact) const {
  std::vector<Peer> peers;
  for (const ContactKey& key : contact.keys) {
    if (!key.held) continue;
    std::optional<Peer> peer = TRY(find_held(key.fingerprint));
    if (!peer) return store::Records::missing();
    peers.push_back(std::move(*peer));
  }
  return peers;
}

Result<const ContactRecord*> Directory::contact_of(const Peer& peer) {
  if (!peer.contact) return nullptr;
  return find(*peer.contact);
}

Result<const ContactRecord*> Directory::holder_of(const Peer& held) {
  const ContactRecord* contact = TRY(contact_of(held));
  if (contact == nullptr || contact->find_key(held.fingerprint) == nullptr)
    return store::Records::missing();
  return contact;
}

Result<std::optional<ContactId>> Directory::contact_for_card(std::string_view card_name) const {
  const std::string folded = TRY(wire::fold_name(card_name));
  if (folded.empty()) return std::nullopt;
  if (const auto holder = TRY(records_.find<NameHolder>(Table::card_names, bytes_of(folded)))) {
    if (!*holder) return std::nullopt;
    return TRY(records_.get<Peer>(Table::peers, **holder)).contact;
  }
  return records_.find<ContactId>(Table::names, bytes_of(folded));
}

Result<> Directory::save(const Peer& peer) {
  if (peer.claim) claims_to_delete_.push_back(*peer.claim);
  return records_.put(peer.claim ? Table::claims : Table::peers, peer.id(), peer);
}

Result<> Directory::index_card_name(const Peer& peer) {
  const std::string name = TRY(wire::fold_name(peer.identity.name));
  NameHolder holder = peer.fingerprint;
  if (const auto earlier = TRY(records_.find<NameHolder>(Table::card_names, bytes_of(name)))) {
    if (!*earlier) return {};
    if (TRY(records_.get<Peer>(Table::peers, **earlier)).contact != peer.contact) holder.reset();
  }
  return records_.put(Table::card_names, bytes_of(name), holder);
}

Result<> Directory::hold(ContactRecord& contact, Peer peer) {
  if (TRY(records_.find<Fingerprint>(Table::peer_keys, key_hash(peer)))) return identity_in_use();
  contact.key(peer.fingerprint).held = true;
  contact.follow_lineage();
  peer.claim.reset();
  peer.contact = contact.id;
  TRY(records_.erase(Table::strangers, peer.fingerprint));
  TRY(records_.put(Table::peer_keys, key_hash(peer), peer.fingerprint));
  // The name on a stranger's card must not make a contact's ambiguous.
  if (contact.acquainted) TRY(index_card_name(peer));
  return save(peer);
}

Result<> Directory::let_go(ContactRecord& contact, const Fingerprint& key) {
  const Peer peer = TRY(records_.get<Peer>(Table::peers, key));
  const std::string card_name = TRY(wire::fold_name(peer.identity.name));
  if (TRY(records_.find_or_default<NameHolder>(Table::card_names, bytes_of(card_name))) == key) {
    TRY(records_.erase(Table::card_names, bytes_of(card_name)));
  }
  contact.key(key).held = false;
  contact.follow_lineage();
  TRY(records_.erase(Table::strangers, key));
  TRY(records_.erase(Table::peer_keys, key_hash(peer)));
  return records_.erase(Table::peers, key);
}

Result<> Directory::remove_key(ContactRecord& contact, Fingerprint key) {
  if (contact.key(key).held) {
    TRY(let_go(contact, key));
    TRY(sessions_->forget(key));
  }
  contact.apply(key, TrustEvent::removed);
  return {};
}

Result<> Directory::settle_claim(const ContactRecord& contact, const Fingerprint& key) {
  const ContactKey* known = contact.find_key(key);
  if (known == nullptr || !known->held || !known->proved_at) return {};
  Peer peer = TRY(records_.get<Peer>(Table::peers, key));
  peer.ever_confirmed = true;
  if (const auto claim = TRY(find_claim(claim_id(contact.address, *known->proved_at, key)))) {
    // A confirmed session has announced the right prekey, or will. Nothing vouches for another.
    if (claim->prekey && (claim->ever_confirmed || !peer.prekey)) peer.prekey = claim->prekey;
    TRY(sessions_->merge(claim->id(), key));
  }
  return save(peer);
}

Result<std::vector<Peer>> Directory::strangers() const {
  std::vector<Peer> waiting = TRY(records_.list<Peer>(Table::strangers));
  std::ranges::sort(waiting, {},
                    [](const Peer& peer) { return std::tie(peer.arrival, peer.seen); });
  return waiting;
}

Result<> Directory::save_stranger(Peer stranger) {
  const std::vector<Peer> waiting = TRY(strangers());
  if (waiting.size() >= limits::strangers &&
      !std::ranges::contains(waiting, stranger.fingerprint, &Peer::fingerprint)) {
    const Fingerprint& oldest = waiting.front().fingerprint;
    // A hand-added key is listed here too while it waits to join a Signal conversation.
    if (!TRY(find_held(oldest))) TRY(sessions_->forget(oldest));
    TRY(records_.erase(Table::strangers, oldest));
  }
  stranger.claim.reset();
  stranger.seen = now();
  stranger.arrival = waiting.empty() ? 0 : waiting.back().arrival + 1;
  return records_.put(Table::strangers, stranger.fingerprint, stranger);
}

std::unexpected<Error> identity_in_use() {
  return fail(Errc::identity_in_use, "that key is already pinned under another name",
              "someone may be passing off another's card as their own");
}

}  // namespace pqwrap::contacts

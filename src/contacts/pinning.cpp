#include "contacts/pinning.hpp"

#include "contacts/limits.hpp"
#include "contacts/names.hpp"

namespace pqwrap::contacts {
namespace {

// The contact that holds a key, maybe under another card name.
struct Holder {
  Peer peer;
  const ContactRecord* contact;

  [[nodiscard]] const ContactKey& key() const { return *contact->find_key(peer.fingerprint); }
  [[nodiscard]] bool only_claims() const { return contact->only_claims(peer.fingerprint); }
  // A retired key must not be able to bring its contact to a thief's account.
  [[nodiscard]] bool was_added_as(const Peer& shown) const {
    return contact->address.empty() && peer.fingerprint == shown.fingerprint &&
           is_pinned(key().trust) && !only_claims();
  }
  // Whether it is the same person, at the phone-number identity that `account` says is its own.
  [[nodiscard]] bool is_number_of(const ContactRecord& account, const Peer& shown) const {
    return std::ranges::contains(account.phone_identities, contact->address) &&
           peer.fingerprint == shown.fingerprint;
  }
};

Result<std::optional<Holder>> find_holder(Directory& directory, const Peer& peer) {
  std::optional<Peer> held = TRY(directory.find_same_key(peer));
  if (!held) return std::nullopt;
  const ContactRecord* contact = TRY(directory.holder_of(*held));
  return Holder{.peer = std::move(*held), .contact = contact};
}

bool has_approved_key_at(const ContactRecord& account, const SignalDevice& device) {
  return device.key && is_approved(account.trust_of(*device.key));
}

Result<TrustEvent> card_event(Directory& directory, const ContactRecord& account,
                              const SignalDevice& device, bool required) {
  if (account.is_own || account.ever_verified || has_approved_key_at(account, device)) {
    return TrustEvent::guarded_card_seen;
  }
  if (account.keys.empty()) return TrustEvent::first_card_seen;
  const bool guarded = required || TRY(is_ever_required(directory, account));
  return guarded ? TrustEvent::guarded_card_seen : TrustEvent::later_card_seen;
}

bool is_shown(const ContactRecord& account, const Fingerprint& key) {
  return std::ranges::any_of(account.devices, [&](const SignalDevice& device) {
    return device.key == key || device.waiting == key;
  });
}

// A key that only waited is forgotten once no address shows it.
Result<> clear_waiting(Directory& directory, ContactRecord& account, SignalDevice& device) {
  const std::optional<Fingerprint> old = std::exchange(device.waiting, std::nullopt);
  if (!old || account.trust_of(*old) != KeyTrust::waiting || is_shown(account, *old)) return {};
  return directory.remove_key(account, *old);
}

// Makes `key` the device's own, or the one that waits there.
Result<> place(Directory& directory, ContactRecord& account, SignalDevice& device,
               const Fingerprint& key, bool was_pinned) {
  const KeyTrust trust = account.trust_of(key);
  const bool waits =
      !is_pinned(trust) || (!is_approved(trust) && has_approved_key_at(account, device));
  if (device.waiting != key) TRY(clear_waiting(directory, account, device));
  if (waits) {
    device.waiting = key;
    return {};
  }
  const std::optional<Fingerprint> old = device.key;
  device.take(key);
  // A key may have been replaced because it was stolen, so nothing more is wrapped for it.
  if (old && !was_pinned && !is_shown(account, *old)) account.apply(*old, TrustEvent::suspended);
  return {};
}

// Keeps the card that an address has shown, as that address's claim.
Result<> keep_claim(Directory& directory, const ContactRecord& account, const SignalDevice& device,
                    const Peer& shown) {
  const PeerId id = account.peer_id_at(device.number, shown.fingerprint);
  if (id == shown.fingerprint) return {};
  Peer claim = TRY(directory.find_claim(id)).value_or(Peer::of(shown.identity));
  claim.claim = id;
  claim.take_prekey(shown.prekey, directory.now());
  return directory.save(claim);
}

// Lists the key under the account if nobody has a better right to it. A hand-added key that has to
// wait is listed among the strangers instead, where accepting it joins the two contacts.
Result<> list_key(Directory& directory, ContactRecord& account, const SignalDevice& device,
                  Peer shown) {
  const std::optional<Holder> holder = TRY(find_holder(directory, shown));
  if (holder && holder->was_added_as(shown)) {
    shown.contact = account.id;
    return device.waiting == shown.fingerprint ? directory.save_stranger(std::move(shown))
                                               : Result<>();
  }
  if (holder) {
    if (!holder->only_claims() || holder->contact->acquainted || account.is_stranger()) return {};
    TRY(take_from_claimant(directory, shown));
  } else if (TRY(directory.find_stranger(shown.fingerprint))) {
    return {};
  }
  return directory.hold(account, std::move(shown));
}

bool has_room_for(const ContactRecord& account, const ContactRecord& added) {
  const auto is_new = [&](const ContactKey& key) {
    return account.find_key(key.fingerprint) == nullptr;
  };
  return std::cmp_less_equal(std::ssize(account.keys) + std::ranges::count_if(added.keys, is_new),
                             limits::devices_per_contact);
}

// What has been said about the keys of one person, who was known as two contacts.
Lineage joint_lineage(const ContactRecord& account, const ContactRecord& other) {
  Lineage joint = account.current_lineage();
  joint.merge(other.current_lineage());
  return joint;
}

// Settles who holds a key that has just been proved at the account.
Result<> take_proved_key(Directory& directory, ContactRecord& account, const SignalDevice& device,
                         const Peer& proved) {
  const std::optional<Holder> holder = TRY(find_holder(directory, proved));
  if (!holder || holder->only_claims()) {
    TRY(take_from_claimant(directory, proved));
    TRY(directory.hold(account, proved));
    return directory.settle_claim(account, proved.fingerprint);
  }
  ContactRecord& other = directory.edit(*holder->contact);
  if (holder->is_number_of(account, proved))
    return move_key(directory, holder->peer, other, account);
  if (!holder->was_added_as(proved)) return directory.remove_key(account, proved.fingerprint);
  // Where new cards wait, a contact's key must not be able to let itself in.
  if (device.key != proved.fingerprint || !has_room_for(account, other)) return {};
  const std::string name = other.name;
  TRY(join(directory, account, other));
  return choose_name(directory, account, name);
}

}  // namespace

Result<> see_key(Directory& directory, ContactRecord& account, SignalDevice& device,
                 const Peer& shown, bool required) {
  const Fingerprint& key = shown.fingerprint;
  if (!account.is_recorded()) return {};
  if (device.key != key) {
    const KeyTrust before = account.trust_of(key);
    // The user could not accept it, so it must not stop what is sent to the device's own key.
    if (before == KeyTrust::retired && device.key) return {};
    if (before == KeyTrust::unknown && account.keys.size() >= limits::devices_per_contact)
      return {};
    account.apply(key, TRY(card_event(directory, account, device, required)));
    TRY(place(directory, account, device, key, is_pinned(before)));
  }
  TRY(keep_claim(directory, account, device, shown));
  if (!account.key(key).held) return list_key(directory, account, device, shown);

  // The key's own prekey follows its card only while nothing but such cards vouches for it.
  if (!is_provisional(account.trust_of(key)) || !shown.prekey) return {};
  Peer held = TRY(directory.find_held(key)).value_or(shown);
  held.take_prekey(shown.prekey, directory.now());
  return directory.save(held);
}

Result<> prove_key(Directory& directory, ContactRecord& account, SignalDevice& device,
                   const Peer& proved) {
  const Fingerprint& key = proved.fingerprint;
  if (device.key != key && device.waiting != key) return {};
  ContactKey& known = account.key(key);
  if (known.held && known.proved_at == device.number) return {};
  known.proved_at = device.number;
  account.follow_lineage();
  // One key is one device. Its other addresses are stale, or someone else's.
  for (SignalDevice& other : account.devices) {
    if (&other == &device) continue;
    if (other.key == key) other.key.reset();
    if (other.waiting == key) other.waiting.reset();
  }
  return known.held ? directory.settle_claim(account, key)
                    : take_proved_key(directory, account, device, proved);
}

Result<bool> belongs_elsewhere(Directory& directory, const ContactRecord& account,
                               const Peer& peer) {
  const ContactKey* known = account.find_key(peer.fingerprint);
  if (known != nullptr && known->held) return false;
  const std::optional<Holder> holder = TRY(find_holder(directory, peer));
  return holder && !holder->only_claims() && !holder->was_added_as(peer) &&
         !holder->is_number_of(account, peer);
}

Result<std::optional<KeyAtDevice>> key_at(Directory& directory, const ContactRecord& account,
                                          const SignalDevice& device) {
  if (!device.key || !is_pinned(account.trust_of(*device.key))) return std::nullopt;
  const PeerId id = account.peer_id_at(device.number, *device.key);
  std::optional<Peer> peer =
      TRY(id == device.key ? directory.find_held(id) : directory.find_claim(id));
  if (!peer) return std::nullopt;
  KeyAtDevice found{.peer = std::move(*peer), .trust = trust_in_signal(account, *device.key)};
  if (account.is_proved(*device.key, device.number)) return found;

  const std::optional<Holder> holder = TRY(find_holder(directory, found.peer));
  if (!holder) return found;
  found.needs_proof = holder->peer.ever_confirmed;
  // The prekey on a card that the user added is better than one that anybody may have swapped. A
  // stranger must not see it, since it would show that we have that card.
  const std::optional<sealing::Prekey>& added = holder->peer.prekey;
  if (account.acquainted && is_approved(holder->key().trust) && added &&
      added->usable(directory.now())) {
    found.peer.prekey = added;
  }
  return found;
}

Result<bool> awaits_user(Directory& directory, const ContactRecord& account,
                         const SignalDevice& device) {
  const ContactKey* key = device.waiting ? account.find_key(*device.waiting) : nullptr;
  if (key == nullptr) return false;
  if (key->held) return true;
  const std::optional<Peer> listed = TRY(directory.find_stranger(key->fingerprint));
  return listed && listed->contact == account.id;
}

Result<bool> is_ever_required(Directory& directory, const ContactRecord& account) {
  const Policy fallback = TRY(directory.settings())->default_policy;
  const ConversationPolicy& own = account.policy;
  if (own.chosen.value_or(fallback) == Policy::require || own.is_bound()) return true;
  if (own.inherited && account.acquainted) return true;
  for (const GroupPart& part : account.groups) {
    const ContactRecord* group = TRY(directory.find(part.group));
    if (group != nullptr && group->policy.is_required(fallback)) return true;
  }
  return false;
}

Result<bool> shows_required_key(Directory& directory, const ContactRecord& account) {
  for (const ContactKey& key : account.keys) {
    if (key.held) continue;
    const std::optional<Peer> peer = TRY(directory.find_held(key.fingerprint));
    const ContactRecord* added = peer ? TRY(directory.contact_of(*peer)) : nullptr;
    if (added != nullptr && added->address.empty() && added->policy.chosen == Policy::require)
      return true;
  }
  return false;
}

void start_announcements(ContactRecord& account, const Dates& dates) {
  for (ContactKey& key : account.keys) {
    if (key.trust == KeyTrust::announced && !key.announced) key.announced = dates.start_of();
  }
}

void end_announcements(ContactRecord& account, const Dates& dates) {
  for (ContactKey& key : account.keys) {
    if (!key.announced) continue;
    key.announced = dates.start_of(*key.announced);
    if (dates.has_passed(*key.announced + limits::announcement)) {
      account.apply(key.fingerprint, TrustEvent::announcement_over);
    }
  }
}

Result<> tie_phone_identity(Directory& directory, ContactRecord& account,
                            const std::string& phone_identity, bool certain) {
  const ContactRecord* number = TRY(directory.find_at(phone_identity));
  if (number != nullptr && certain && number->acquainted) TRY(acquaint(directory, account));
  // It happens once, so that the user can relax the account's policy afterwards.
  if (std::ranges::contains(account.phone_identities, phone_identity)) return {};
  if (account.phone_identities.size() < limits::phone_identities) {
    account.phone_identities.push_back(phone_identity);
  }
  if (number == nullptr) return {};
  directory.edit(*number).claimed = true;
  account.policy.inherited = account.policy.inherited || number->policy.requires_by_itself();
  account.policy.times.past.add(number->policy.times.until(directory.instant()));
  account.inherits_verification = account.inherits_verification || number->ever_verified;
  account.invited = account.invited || number->invited;
  return {};
}

Result<> inherit_verification(Directory& directory, ContactRecord& account) {
  for (const std::string& address : account.phone_identities) {
    const ContactRecord* number = TRY(directory.find_at(address));
    if (number != nullptr && number->ever_verified) account.inherits_verification = true;
  }
  return {};
}

Result<> learn_own_account(Directory& directory, const std::string& address) {
  if (TRY(directory.settings())->own_account == address) return {};
  TRY(directory.edit_settings())->own_account = address;
  const ContactRecord* found = TRY(directory.find_at(address));
  if (found == nullptr) return {};
  ContactRecord& own = directory.edit(*found);
  own.is_own = true;
  for (const ContactKey& key : own.keys) own.apply(key.fingerprint, TrustEvent::suspended);
  for (SignalDevice& device : own.devices) {
    if (device.key && !is_approved(own.trust_of(*device.key))) {
      device.waiting = std::exchange(device.key, std::nullopt);
    }
  }
  return {};
}

Result<> move_key(Directory& directory, const Peer& peer, ContactRecord& from,
                  ContactRecord& account) {
  const KeyTrust trust = from.key(peer.fingerprint).own;
  const Lineage lineage = joint_lineage(account, from);
  TRY(directory.let_go(from, peer.fingerprint));
  from.apply(peer.fingerprint, TrustEvent::removed);
  account.apply(peer.fingerprint, TrustEvent::guarded_card_seen);
  if (is_approved(trust)) account.apply(peer.fingerprint, TrustEvent::accepted);
  if (trust == KeyTrust::verified) account.apply(peer.fingerprint, TrustEvent::verified);
  TRY(directory.hold(account, peer));
  account.lineage = lineage;
  account.follow_lineage();
  return directory.settle_claim(account, peer.fingerprint);
}

Result<> join(Directory& directory, ContactRecord& account, ContactRecord& added) {
  if (!has_room_for(account, added)) return too_many_devices();
  // Keys vouch for each other, so their lineage is taken whole, and not as each one moves.
  const Lineage lineage = joint_lineage(account, added);
  for (const Peer& peer : TRY(directory.held_by(added)))
    TRY(move_key(directory, peer, added, account));
  account.lineage = lineage;
  account.follow_lineage();
  if (account.policy.chosen || added.policy.chosen) {
    const HomeSettings& settings = *TRY(directory.settings());
    if (!account.policy.chosen)
      account.policy.times.past.add(settings.default_times.until(directory.instant()));
    account.policy.chosen = std::max(account.policy.chosen.value_or(settings.default_policy),
                                     added.policy.chosen.value_or(settings.default_policy));
  }
  account.policy.times.past.add(added.policy.times.until(directory.instant()));
  account.ever_verified = account.ever_verified || added.ever_verified;
  return directory.erase(added);
}

Result<> take_from_claimant(Directory& directory, const Peer& peer) {
  const std::optional<Holder> holder = TRY(find_holder(directory, peer));
  if (!holder || !holder->only_claims()) return {};
  // The claimant keeps its claim, so it sees no change.
  ContactRecord& claimant = directory.edit(*holder->contact);
  TRY(directory.let_go(claimant, holder->peer.fingerprint));
  if (holder->peer.fingerprint != peer.fingerprint)
    TRY(directory.forget_sessions(holder->peer.fingerprint));
  return drop_card_name(directory, claimant, holder->peer.identity.name);
}

std::unexpected<Error> too_many_devices() {
  return fail(Errc::too_large, "that contact has too many devices", "remove those that are gone");
}

}  // namespace pqwrap::contacts

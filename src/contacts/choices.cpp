#include "contacts/choices.hpp"

#include "base/limits.hpp"
#include "contacts/address.hpp"
#include "contacts/limits.hpp"
#include "contacts/names.hpp"
#include "contacts/pinning.hpp"
#include "contacts/vouching.hpp"
#include "wire/name.hpp"

namespace pqwrap::contacts {
namespace {

Result<Peer> by_fingerprint(std::vector<Peer> peers, std::string_view typed) {
  std::vector<Fingerprint> fingerprints;
  std::ranges::transform(peers, std::back_inserter(fingerprints), &Peer::fingerprint);
  const Fingerprint meant = TRY(match_fingerprint(std::move(fingerprints), typed));
  return std::move(*std::ranges::find(peers, meant, &Peer::fingerprint));
}

// The contact of that name or, for a Signal address, whoever has it, recorded now if need be.
Result<const ContactRecord*> named_or_addressed(Directory& directory, std::string_view name) {
  const std::optional<std::string> address = address_from_text(name);
  if (!address) return directory.find_named(name);
  return TRY(directory.at_address(*address, Recording::always));
}

// Whether `name` reaches the contact only because a card or the host suggested it.
bool is_only_suggested(const ContactRecord& contact, std::string_view name) {
  return !contact.suggested_name.empty() && !address_from_text(name) && name != contact.address;
}

// The contact that the user means by `name` in giving it `key`, made now if there is none. A name
// that the user did not choose draws in no key, unless `belongs` says that the key is there
// already.
Result<ContactRecord*> contact_for_key(Directory& directory, std::string_view name,
                                       const std::function<bool(const ContactRecord&)>& belongs) {
  const ContactRecord* found = TRY(named_or_addressed(directory, name));
  if (found != nullptr && (!is_only_suggested(*found, name) || belongs(*found))) {
    if (found->is_group)
      return fail(Errc::name_taken, "a group has that name", "choose a different one");
    return &directory.edit(*found);
  }
  ContactRecord& contact = directory.create();
  TRY(choose_name(directory, contact, name));
  return &contact;
}

// Having approved a key under a suggested name, the user has made that name their own.
Result<> adopt_name(Directory& directory, ContactRecord& contact, std::string_view name) {
  if (!is_only_suggested(contact, name)) return acquaint(directory, contact);
  return choose_name(directory, contact, std::string(contact.name));
}

// The contact's devices that `newcomer` would take the place of.
Result<std::vector<Peer>> replaced_by(const Directory& directory, const ContactRecord& contact,
                                      const Peer& newcomer, const PinOptions& options) {
  std::vector<Peer> replaced;
  if (options.another_device) return replaced;
  const std::string name = TRY(wire::fold_name(newcomer.identity.name));
  for (Peer& peer : TRY(directory.held_by(contact))) {
    if (TRY(wire::fold_name(peer.identity.name)) == name) replaced.push_back(std::move(peer));
  }
  return replaced;
}

// The keys that the user may move from their contacts, since anyone can vouch for a card.
Result<std::vector<Peer>> only_vouched_for(Directory& directory) {
  std::vector<Peer> peers;
  for (const ContactRecord* contact : TRY(directory.all())) {
    for (const ContactKey& key : contact->keys) {
      if (!key.held || !is_only_vouched_for(*contact, key.fingerprint)) continue;
      peers.push_back(TRY(directory.find_held(key.fingerprint)).value());
    }
  }
  return peers;
}

// The keys that the contact has shown in Signal, and that another has only shown before it.
Result<std::vector<Peer>> claimed_by_others(Directory& directory, const ContactRecord& contact) {
  std::vector<Peer> peers;
  for (const ContactKey& key : contact.keys) {
    const std::optional<Peer> held = TRY(directory.find_held(key.fingerprint));
    const ContactRecord* holder = key.held ? nullptr : TRY(directory.holder_of(held));
    if (holder != nullptr && holder->only_claims(key.fingerprint)) peers.push_back(*held);
  }
  return peers;
}

// Ends the demands that an account has made in any conversation, under one key or under any.
Result<> forget_demands(Directory& directory, const ContactRecord& account,
                        const std::optional<Fingerprint>& key) {
  if (account.address.empty()) return {};
  const auto is_its = [&](const Demand& demand) {
    return demand.account == account.address && (!key || demand.key == key);
  };
  for (const ContactRecord* conversation : TRY(directory.all())) {
    if (std::ranges::any_of(conversation->policy.demands, is_its)) {
      std::erase_if(directory.edit(*conversation).policy.demands, is_its);
    }
  }
  return {};
}

// D6: no vouch and no bundle brings back into this contact a key that the user has removed.
Result<> forget_key(Directory& directory, ContactRecord& contact, Fingerprint key) {
  TRY(forget_demands(directory, contact, key));
  contact.lineage = contact.current_lineage();
  contact.lineage.remove(key);
  if (contact.find_key(key) != nullptr) return directory.remove_key(contact, key);
  contact.follow_lineage();
  return {};
}

// A retired key stays listed, so that its card is still refused.
Result<> forget_replaced(Directory& directory, ContactRecord& contact, Fingerprint key) {
  if (contact.trust_of(key) == KeyTrust::retired) return {};
  return forget_key(directory, contact, key);
}

// D6: after a dispute the verified key alone is trusted, and the others start afresh.
void settle_dispute(ContactRecord& contact, const Fingerprint& verified) {
  contact.lineage.settle(verified);
  for (const ContactKey& key : contact.keys) {
    contact.apply(key.fingerprint, key.fingerprint == verified ? TrustEvent::verified
                                                               : TrustEvent::another_verified);
  }
}

// Approves a key, and gives it the addresses at which it waited. The keys that it replaces there
// are forgotten, unless it is just a further device.
Result<Identity> approve(Directory& directory, ContactRecord& contact, const Peer& peer,
                         TrustEvent event, const PinOptions& options) {
  const Fingerprint& key = peer.fingerprint;
  TRY(refuse_retired(directory, contact, peer));
  if (contact.find_key(key) == nullptr && contact.keys.size() >= limits::devices_per_contact) {
    return too_many_devices();
  }
  contact.apply(key, event);
  if (!contact.key(key).held) {
    TRY(take_from_claimant(directory, peer));
    TRY(directory.hold(contact, peer));
    TRY(directory.settle_claim(contact, key));
  }
  for (SignalDevice& device : contact.devices) {
    if (device.waiting != key) continue;
    const std::optional<Fingerprint> old = device.key;
    device.take(key);
    if (old && !options.another_device) TRY(forget_replaced(directory, contact, *old));
  }
  return peer.describe();
}

// A card for a key that a session has proved at a Signal address is that conversation's.
Result<const ContactRecord*> unnamed_owner(Directory& directory, const Peer& peer) {
  const std::optional<Peer> held = TRY(directory.find_held(peer.fingerprint));
  const ContactRecord* holder = TRY(directory.holder_of(held));
  if (holder == nullptr || holder->name_source == NameSource::user) return nullptr;
  return holder->find_key(held->fingerprint)->proved_at ? holder : nullptr;
}

// Follows a policy that the user has set on a phone-number identity to the accounts that claim it.
Result<> pass_on_policy(Directory& directory, const ContactRecord& number) {
  for (const ContactRecord* account : TRY(directory.all())) {
    if (!std::ranges::contains(account->phone_identities, number.address)) continue;
    // A full list may be missing the one that it has inherited from.
    bool required = account->phone_identities.size() >= limits::phone_identities;
    for (const std::string& address : account->phone_identities) {
      const ContactRecord* claimed = TRY(directory.find_at(address));
      required = required || (claimed != nullptr && claimed->policy.requires_by_itself());
    }
    bool& inherited = directory.edit(*account).policy.inherited;
    inherited = number.policy.chosen == Policy::require || (inherited && required);
  }
  return {};
}

// A clock that ran far ahead under `require` must not keep all that is written from now on under
// it. A smaller lead may be this clock's own error.
void end_future(RequiredTimes& times, Instant now) {
  times.past.cut(timestamp_of(now), timestamp_of(now + limits::clock_skew + limits::clock_error));
  if (times.since) times.since = std::min(*times.since, timestamp_of(now));
}

Result<> check_policy(Policy policy) {
  if (!is_known(policy)) return fail(Errc::invalid_argument, "there is no such policy");
  return {};
}

}  // namespace

Result<Fingerprint> match_fingerprint(std::vector<Fingerprint> candidates, std::string_view typed) {
  constexpr std::size_t fewest_digits = 16;
  std::string digits;
  for (const char digit : typed) {
    if (digit == ' ') continue;
    digits += digit >= 'A' && digit <= 'F' ? static_cast<char>(digit - 'A' + 'a') : digit;
  }
  if (digits.size() < fewest_digits ||
      digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return fail(Errc::invalid_argument, "a fingerprint is given as 16 or more of its hex digits");
  }
  std::erase_if(candidates,
                [&](const Fingerprint& other) { return !wire::hex(other).starts_with(digits); });
  if (candidates.empty())
    return fail(Errc::unknown_contact, "there is no device with that fingerprint");
  if (std::ranges::count(candidates, candidates.front()) != std::ssize(candidates)) {
    return fail(Errc::invalid_argument, "two fingerprints start so", "give more digits");
  }
  return candidates.front();
}

Result<Identity> add_contact(Directory& directory, std::string_view name, const sealing::Card& card,
                             const PinOptions& options) {
  Peer peer = Peer::of(card);
  const ContactRecord* owner = TRY(unnamed_owner(directory, peer));
  if (owner != nullptr && !address_from_text(name) && name != owner->address) {
    const ContactRecord* other = TRY(directory.find_named(name));
    if (other == nullptr || is_only_suggested(*other, name)) {
      TRY(choose_name(directory, directory.edit(*owner), name));
    }
  }
  ContactRecord& contact =
      *TRY(contact_for_key(directory, name, [](const ContactRecord&) { return false; }));
  TRY(acquaint(directory, contact));
  TRY(refuse_retired(directory, contact, peer));

  std::optional<Peer> held = TRY(directory.find_held(peer.fingerprint));
  if (held && held->contact == contact.id) {
    held->take_prekey(card.prekey, directory.now());
    TRY(directory.save(*held));
    return approve(directory, contact, peer, TrustEvent::card_added, options);
  }
  TRY(take_from_claimant(directory, peer));
  if (TRY(directory.find_held(peer.fingerprint))) return identity_in_use();
  if (!TRY(replaced_by(directory, contact, peer, options)).empty()) {
    peer.contact = contact.id;
    TRY(directory.save_stranger(peer));
    return fail(Errc::identity_changed,
                "that contact has another key pinned under the name on this card",
                "check the fingerprint " + wire::hex(peer.fingerprint).substr(0, 32) +
                    " with them, then accept it");
  }
  return approve(directory, contact, peer, TrustEvent::card_added, options);
}

Result<Identity> replace_devices(Directory& directory, std::string_view name,
                                 const sealing::Card& card) {
  Identity added = TRY(add_contact(directory, name, card, {.another_device = true}));
  const Peer kept = TRY(directory.find_held(card.identity.fingerprint())).value();
  ContactRecord& contact = directory.edit(*TRY(directory.holder_of(kept)));
  for (const Peer& old : TRY(directory.held_by(contact))) {
    if (old.fingerprint != kept.fingerprint)
      TRY(forget_replaced(directory, contact, old.fingerprint));
  }
  return added;
}

Result<Identity> accept(Directory& directory, std::string_view fingerprint, std::string_view name,
                        const PinOptions& options) {
  const ContactRecord* named = TRY(named_or_addressed(directory, name));
  std::vector<Peer> candidates =
      named != nullptr ? TRY(directory.held_by(*named)) : std::vector<Peer>();
  std::ranges::move(TRY(directory.strangers()), std::back_inserter(candidates));
  std::vector<Peer> movable = TRY(only_vouched_for(directory));
  if (named != nullptr)
    std::ranges::move(TRY(claimed_by_others(directory, *named)), std::back_inserter(movable));
  std::ranges::copy(movable, std::back_inserter(candidates));
  const Peer peer = TRY(by_fingerprint(std::move(candidates), fingerprint));
  ContactRecord& contact = *TRY(contact_for_key(directory, name, [&](const ContactRecord& found) {
    return found.find_key(peer.fingerprint) != nullptr;
  }));
  TRY(adopt_name(directory, contact, name));

  const auto unproved = std::ranges::find(movable, peer.fingerprint, &Peer::fingerprint);
  if (unproved != movable.end() && unproved->contact != contact.id)
    TRY(take_from_claimant(directory, peer));
  const std::optional<Peer> held = TRY(directory.find_held(peer.fingerprint));
  if (!held) {
    for (const Peer& old : TRY(replaced_by(directory, contact, peer, options))) {
      TRY(forget_replaced(directory, contact, old.fingerprint));
    }
  } else if (held->contact != contact.id) {
    // A hand-added key that has shown up in a Signal conversation.
    const ContactRecord* added = TRY(directory.contact_of(*held));
    if (contact.address.empty() || added == nullptr || !added->address.empty())
      return identity_in_use();
    TRY(join(directory, contact, directory.edit(*added)));
  }
  return approve(directory, contact, peer, TrustEvent::accepted, options);
}

Result<std::vector<Peer>> verify(Directory& directory, std::string_view name,
                                 std::string_view fingerprint) {
  ContactRecord& contact = directory.edit(*TRY(directory.named(name)));
  const Peer peer = TRY(by_fingerprint(TRY(directory.held_by(contact)), fingerprint));
  TRY(adopt_name(directory, contact, name));
  const bool settles = contact.lineage.is_disputed();
  if (settles) settle_dispute(contact, peer.fingerprint);
  TRY(approve(directory, contact, peer, TrustEvent::verified, {}));
  return settles ? directory.held_by(contact) : std::vector<Peer>();
}

Result<> remove(Directory& directory, std::string_view name,
                std::optional<std::string_view> fingerprint) {
  ContactRecord& contact = directory.edit(*TRY(directory.named(name)));
  if (fingerprint) {
    // A key can be retired before its card has come, and only its removal lets the user add it.
    std::vector<Fingerprint> removable;
    for (const Lineage lineage = contact.current_lineage(); const KeyFacts& key : lineage.keys()) {
      if (key.has_identity || key.is_retired()) removable.push_back(key.fingerprint);
    }
    return forget_key(directory, contact,
                      TRY(match_fingerprint(std::move(removable), *fingerprint)));
  }
  TRY(forget_demands(directory, contact, std::nullopt));
  return directory.erase(contact);
}

Result<> set_policy(Directory& directory, std::string_view name, Policy policy) {
  TRY(check_policy(policy));
  // A conversation can be given its policy before its first message.
  const ContactRecord* found = TRY(named_or_addressed(directory, name));
  ContactRecord& contact = directory.edit(found != nullptr ? *found : *TRY(directory.named(name)));
  ConversationPolicy& own = contact.policy;
  if (!own.chosen)
    own.times.past.add(TRY(directory.settings())->default_times.until(directory.instant()));
  own.chosen = policy;
  own.inherited = false;
  if (policy == Policy::automatic) end_future(own.times, directory.instant());
  if (is_phone_identity(contact.address)) TRY(pass_on_policy(directory, contact));
  return acquaint(directory, contact);
}

Result<> set_default_policy(Directory& directory, Policy policy) {
  TRY(check_policy(policy));
  HomeSettings& settings = *TRY(directory.edit_settings());
  settings.default_policy = policy;
  settings.default_times.track(policy == Policy::require, directory.instant());
  if (policy == Policy::automatic) end_future(settings.default_times, directory.instant());
  return {};
}

Result<> end_future_times(Directory& directory) {
  for (const ContactRecord* contact : TRY(directory.all())) {
    const RequiredTimes& times = contact->policy.times;
    if (!times.since && times.past.empty()) continue;
    end_future(directory.edit(*contact).policy.times, directory.instant());
  }
  end_future(TRY(directory.edit_settings())->default_times, directory.instant());
  return {};
}

Result<> override_demands(Directory& directory, std::string_view name, std::string_view demander,
                          bool overridden) {
  ContactRecord& conversation = directory.edit(*TRY(directory.named(name)));
  const std::optional<std::string> service_id = service_id_from_text(demander);
  const std::string account = service_id ? *service_id : TRY(directory.named(demander))->address;
  if (account.empty() || is_group_id(account)) {
    return fail(Errc::invalid_argument, "only a Signal account can demand require");
  }
  std::erase(conversation.policy.ignored, account);
  if (overridden) conversation.policy.ignored.push_back(account);
  return {};
}

}  // namespace pqwrap::contacts

#include "contacts/bundling.hpp"

#include "contacts/address.hpp"
#include "contacts/choices.hpp"
#include "contacts/names.hpp"
#include "contacts/pinning.hpp"
#include "contacts/vouching.hpp"
#include "wire/record.hpp"

namespace pqwrap::contacts {
namespace {

// A device of the account's, and the key that has been proved there.
struct ProvedDevice {
  std::uint32_t number = 0;
  Fingerprint key{};

  static auto fields(auto& self) { return std::tie(self.number, self.key); }
};

// Another device's `require`, in a form that does not change with the stored one.
struct BundledDemand {
  std::string account;
  std::uint32_t device = 0;
  std::optional<Fingerprint> key;
  std::uint64_t stamp = 0;

  static auto fields(auto& self) {
    return std::tie(self.account, self.device, self.key, self.stamp);
  }
};

// The field `signal` of a bundled contact: docs/signal.md, "A second Desktop".
struct SignalFacts {
  std::string address;
  NameSource name_source = NameSource::user;
  bool ever_verified = false;
  bool inherited = false;
  std::vector<ProvedDevice> devices;
  std::vector<BundledDemand> demands;  // Those that bind.

  static auto fields(auto& self) {
    return std::tie(self.address, self.name_source, self.ever_verified, self.inherited,
                    self.devices, self.demands);
  }
};

Result<SignalFacts> read_signal_facts(ByteView bytes) {
  if (bytes.empty()) return SignalFacts();
  Result<SignalFacts> facts = wire::decode_record<SignalFacts>(bytes);
  if (facts && address_from_text(facts->address) == facts->address) return facts;
  return fail(Errc::malformed, "the link bundle has a Signal conversation that makes no sense");
}

Result<BundledContact> bundled(Directory& directory, const ContactRecord& contact) {
  const ConversationPolicy& policy = contact.policy;
  BundledContact copy{
      .name = contact.name, .policy = policy.chosen, .lineage = contact.current_lineage()};
  for (const Peer& peer : TRY(directory.held_by(contact))) {
    copy.devices[peer.fingerprint] = {.identity = peer.identity, .prekey = peer.prekey};
  }
  if (contact.address.empty()) return copy;

  SignalFacts signal{.address = contact.address,
                     .name_source = contact.name_source,
                     .ever_verified = contact.ever_verified || contact.inherits_verification,
                     .inherited = policy.inherited};
  for (const SignalDevice& device : contact.devices) {
    if (device.key && contact.is_proved(*device.key, device.number)) {
      signal.devices.push_back({.number = device.number, .key = *device.key});
    }
  }
  for (const Demand& demand : policy.demands) {
    if (!policy.binds(demand)) continue;
    signal.demands.push_back({.account = demand.account,
                              .device = demand.device,
                              .key = demand.key,
                              .stamp = demand.stamp});
  }
  wire::Writer(copy.signal).bytes(wire::encode_record(signal));
  return copy;
}

// The contact here that has one of those keys for sure, or null.
Result<const ContactRecord*> owner_of_any(Directory& directory, const BundledContact& contact) {
  for (const auto& [fingerprint, device] : contact.devices) {
    const std::optional<Peer> held = TRY(directory.find_held(fingerprint));
    const ContactRecord* holder = TRY(directory.holder_of(held));
    const KeyFacts& theirs = *contact.lineage.find(fingerprint);
    // Otherwise whoever showed or vouched for another's card would be taken for that person.
    if (holder != nullptr && theirs.belongs() && !holder->only_claims(fingerprint)) return holder;
  }
  return nullptr;
}

Result<ContactRecord*> record_for(Directory& directory, const BundledContact& theirs,
                                  const SignalFacts& signal) {
  const ContactRecord* known = TRY(owner_of_any(directory, theirs));
  ContactRecord* contact = nullptr;
  if (signal.address.empty()) {
    contact = known != nullptr ? &directory.edit(*known) : &directory.create();
  } else {
    contact = TRY(directory.at_address(signal.address, Recording::always));
  }
  std::string name = theirs.name;
  NameSource source = signal.name_source;
  if (known != nullptr && known != contact && known->address.empty()) {
    name = known->name;
    source = NameSource::user;
    TRY(join(directory, *contact, directory.edit(*known)));
  }
  TRY(acquaint(directory, *contact));
  if (contact->name_source == NameSource::user || source == NameSource::placeholder) return contact;
  if (source != NameSource::user) {
    TRY(suggest_name(directory, *contact, name, source));
    return contact;
  }
  Result<> named = choose_name(directory, *contact, name);
  if (!named && named.error().code == Errc::name_taken) {
    return fail(Errc::name_taken, "a contact in the link bundle has the name of another one here",
                "rename or remove the one here, and take the bundle again");
  }
  TRY(std::move(named));
  return contact;
}

Result<> take_policy(Directory& directory, ContactRecord& contact, const BundledContact& theirs,
                     const SignalFacts& signal, const Fingerprint& self) {
  const bool is_new =
      contact.keys.empty() && !contact.policy.chosen && !contact.statistics.last_message;
  ConversationPolicy& policy = contact.policy;
  // What follows the default on one side may be under `require` by that.
  if (theirs.policy == Policy::require || (is_new && theirs.policy)) {
    if (!policy.chosen) {
      policy.times.past.add(TRY(directory.settings())->default_times.until(directory.instant()));
    }
    policy.chosen = theirs.policy;
  }
  // Here the number's conversation may have moved to an account already.
  if (theirs.policy == Policy::require && is_phone_identity(contact.address)) {
    TRY(set_policy(directory, contact.address, Policy::require));
  }
  policy.inherited = policy.inherited || signal.inherited;
  for (const auto& [account, device, key, stamp] : signal.demands) {
    // Nothing would ever lift a demand of this device's own.
    if (key == self) continue;
    if (!policy.add_demand({.account = account, .device = device, .key = key, .stamp = stamp})) {
      policy.inherited = true;
    }
  }
  return {};
}

// Gives the contact a device, with the trust that the user gave it on the other computer.
Result<> take_device(Directory& directory, ContactRecord& contact, const KeyFacts& facts,
                     const BundledDevice& device) {
  Peer peer = Peer::of(device.identity);
  peer.prekey = device.prekey;
  const Fingerprint& key = peer.fingerprint;
  std::optional<Peer> held = TRY(directory.find_same_key(peer));
  const ContactRecord* holder = TRY(directory.holder_of(held));
  const bool is_ours = holder == &contact && held->fingerprint == key;
  if (!is_ours && holder != nullptr &&
      !(facts.belongs() && holder->only_claims(held->fingerprint))) {
    return {};
  }
  const bool is_new = contact.find_key(key) == nullptr;
  if (is_new && contact.keys.size() >= limits::devices_per_contact) return too_many_devices();

  // A key that was pinned on first use there is not let in beside any that we have here.
  const bool on_first_use = facts.own == Level::first_use && contact.devices.empty();
  if (is_new)
    contact.apply(key, on_first_use ? TrustEvent::first_card_seen : TrustEvent::guarded_card_seen);
  if (facts.own >= Level::accepted) contact.apply(key, TrustEvent::accepted);
  if (facts.own == Level::verified) contact.apply(key, TrustEvent::verified);
  if (is_ours) {
    held->take_prekey(device.prekey, directory.now());
    return directory.save(*held);
  }
  TRY(take_from_claimant(directory, peer));
  TRY(directory.hold(contact, peer));
  return directory.settle_claim(contact, key);
}

// So the first message under `require` need not wait for the contact's cards.
Result<> take_addresses(Directory& directory, ContactRecord& account, const SignalFacts& signal) {
  for (const auto& [number, key] : signal.devices) {
    const std::optional<Peer> held = TRY(directory.find_held(key));
    if (!held || held->contact != account.id || account.key(key).proved_at) continue;
    SignalDevice& device = account.device(number);
    if (!device.key) TRY(see_key(directory, account, device, *held, true));
  }
  return {};
}

}  // namespace

Result<std::vector<BundledContact>> bundle_contacts(Directory& directory) {
  std::vector<BundledContact> all;
  for (const ContactRecord* contact : TRY(directory.all())) {
    if (contact->acquainted || contact->address.empty())
      all.push_back(TRY(bundled(directory, *contact)));
  }
  std::ranges::sort(all, {}, &BundledContact::name);
  return all;
}

Result<> take_bundled(Directory& directory, const sealing::OwnIdentity& self,
                      const BundledContact& bundled) {
  const SignalFacts signal = TRY(read_signal_facts(bundled.signal));
  const auto is_us = [&](const auto& entry) {
    return entry.second.identity.key == self.identity.key;
  };
  // The other computer may have had this one as a contact.
  if (signal.address.empty() && bundled.devices.size() == 1 && is_us(*bundled.devices.begin()))
    return {};

  ContactRecord& contact = *TRY(record_for(directory, bundled, signal));
  TRY(take_policy(directory, contact, bundled, signal, self.fingerprint));
  contact.ever_verified = contact.ever_verified || signal.ever_verified;

  Lineage merged = contact.current_lineage();
  merged.merge(bundled.lineage);
  for (const auto& entry : bundled.devices) {
    const KeyFacts& facts = *merged.find(entry.first);
    if (!is_us(entry) && !facts.removed) TRY(take_device(directory, contact, facts, entry.second));
  }
  contact.lineage = std::move(merged);
  contact.follow_lineage();
  TRY(take_addresses(directory, contact, signal));
  return follow_own_roster(directory, contact);
}

}  // namespace pqwrap::contacts

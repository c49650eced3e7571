// What a Device tells of its contacts.
#include "contacts/pinning.hpp"
#include "device/core.hpp"
#include "wire/name.hpp"

namespace pqwrap {
namespace {

using contacts::ContactRecord;
using contacts::Directory;
using contacts::Peer;
using device::Transaction;

// The sessions with a key are its own and, until it is proved, those of the addresses that show it.
std::vector<contacts::PeerId> peer_ids_of(const ContactRecord& record, const Peer& peer) {
  std::vector<contacts::PeerId> ids{peer.fingerprint};
  for (const contacts::SignalDevice& device : record.devices) {
    if (device.key != peer.fingerprint && device.waiting != peer.fingerprint) continue;
    const contacts::PeerId id = record.peer_id_at(device.number, peer.fingerprint);
    if (id != peer.fingerprint) ids.push_back(id);
  }
  return ids;
}

Result<> add_device(const messaging::Sessions& sessions, const ContactRecord& record,
                    const Peer& peer, Contact& contact) {
  ContactDevice& device = contact.devices.emplace_back(ContactDevice{
      .identity = peer.describe(),
      .trust = contacts::trust_outside_signal(record, peer.fingerprint),
      .prekey_expires = peer.prekey.transform([](const auto& prekey) { return prekey.expires; })});
  for (const contacts::PeerId& id : peer_ids_of(record, peer)) {
    const messaging::StoredLink stored = TRY(sessions.load(id));
    device.confirmed = device.confirmed || stored.link.is_confirmed();
    contact.last_message = std::max(contact.last_message, stored.last_message);
  }
  return {};
}

Result<Contact> report(Directory& directory, const messaging::Sessions& sessions,
                       const ContactRecord& record) {
  const Policy chosen = record.policy.chosen.value_or(TRY(directory.settings())->default_policy);
  const bool follows_another =
      record.policy.inherited || TRY(contacts::shows_required_key(directory, record));
  Contact contact{.name = record.name,
                  .policy = follows_another ? Policy::require : chosen,
                  .peer_requires = record.policy.is_bound(),
                  .last_message = record.statistics.last_message,
                  .address = record.address,
                  .is_group = record.is_group,
                  .copies = record.statistics.copies,
                  .marked = record.statistics.marked,
                  .refused = record.statistics.refused};
  for (const Peer& peer : TRY(directory.held_by(record)))
    TRY(add_device(sessions, record, peer, contact));
  if (!record.is_group) return contact;
  for (const ContactRecord* member : TRY(directory.members_of(record))) {
    contact.members.push_back(member->name);
  }
  return contact;
}

SafetyLine safety_line(const Peer& peer) {
  return {.identity = peer.describe(), .digits = sealing::safety_digits(peer.fingerprint)};
}

}  // namespace

Result<Contact> Device::contact(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<Contact> {
    return report(transaction.directory, transaction.sessions,
                  *TRY(transaction.directory.named(name)));
  });
}

Result<std::vector<Contact>> Device::contacts() const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Contact>> {
    std::map<std::string, const ContactRecord*> by_name;
    for (const ContactRecord* record : TRY(transaction.directory.all())) {
      by_name.emplace(TRY(wire::fold_name(record->name)), record);
    }
    std::vector<Contact> all;
    all.reserve(by_name.size());
    for (const auto& [name, record] : by_name) {
      all.push_back(TRY(report(transaction.directory, transaction.sessions, *record)));
    }
    return all;
  });
}

Result<std::vector<Stranger>> Device::strangers() const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Stranger>> {
    std::vector<Stranger> strangers;
    for (const Peer& peer : TRY(transaction.directory.strangers())) {
      Stranger& stranger =
          strangers.emplace_back(Stranger{.identity = peer.describe(), .seen = peer.seen});
      if (const ContactRecord* claimed = TRY(transaction.directory.contact_of(peer))) {
        stranger.claims = claimed->name;
      }
    }
    return strangers;
  });
}

Result<std::vector<UnhealedDevice>> Device::unhealed_devices(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<UnhealedDevice>> {
    const ContactRecord& contact = *TRY(transaction.directory.named(name));
    std::vector<UnhealedDevice> unhealed;
    for (const Peer& peer : TRY(transaction.directory.held_by(contact))) {
      std::optional<Time> since;
      for (const contacts::PeerId& id : peer_ids_of(contact, peer)) {
        if (!since)
          since =
              TRY(transaction.sessions.load(id)).link.unhealed_since(transaction.directory.now());
      }
      if (since) unhealed.push_back({.identity = peer.describe(), .since = *since});
    }
    return unhealed;
  });
}

Result<std::vector<Demand>> Device::demands(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Demand>> {
    const contacts::ConversationPolicy& policy = TRY(transaction.directory.named(name))->policy;
    std::vector<Demand> all;
    for (const contacts::Demand& demand : policy.demands) {
      if (demand.membership == contacts::Membership::outsider) continue;
      const ContactRecord* demander = TRY(transaction.directory.find_at(demand.account));
      all.push_back({.contact = demander == nullptr ? demand.account : demander->name,
                     .device = demand.key.transform([](const auto& key) { return wire::hex(key); }),
                     .overridden = !policy.binds(demand)});
    }
    return all;
  });
}

Result<std::vector<Identity>> Device::silent_devices(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Identity>> {
    const ContactRecord& contact = *TRY(transaction.directory.named(name));
    std::vector<Identity> silent;
    for (const Peer& peer : TRY(transaction.directory.held_by(contact))) {
      const auto is_silent = [&](const contacts::SignalDevice& device) {
        return device.key == peer.fingerprint && device.layer != contacts::LayerPresence::present;
      };
      if (std::ranges::any_of(contact.devices, is_silent)) silent.push_back(peer.describe());
    }
    return silent;
  });
}

Result<std::vector<SafetyNumber>> Device::safety_numbers(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<SafetyNumber>> {
    const Peer self = Peer::of(core_->self().identity);
    Directory& directory = transaction.directory;
    std::vector<SafetyNumber> numbers;
    const ContactRecord& contact = *TRY(directory.named(name));
    for (const Peer& peer : TRY(directory.held_by(contact))) {
      // In a dispute, it may be the thief who has retired it.
      const bool is_retired = contact.trust_of(peer.fingerprint) == contacts::KeyTrust::retired;
      if (is_retired && !contact.lineage.is_disputed()) continue;
      const bool we_are_first = self.fingerprint < peer.fingerprint;
      numbers.push_back({.fingerprint = wire::hex(peer.fingerprint),
                         .first = safety_line(we_are_first ? self : peer),
                         .second = safety_line(we_are_first ? peer : self)});
    }
    return numbers;
  });
}

}  // namespace pqwrap

// What a Device tells of its contacts.
#include "device/conversation.hpp"
#include "device/core.hpp"
#include "device/directory.hpp"
#include "device/signal_contacts.hpp"
#include "device/strangers.hpp"
#include "wire/name.hpp"

namespace pqwrap {
namespace {

using device::ContactRecord;
using device::Peer;
using device::Table;
using device::Transaction;

Result<> add_device(const Transaction& transaction, const Peer& peer, Contact& contact) {
  const auto conversation = TRY(device::Conversation::load(transaction, peer.fingerprint));
  contact.devices.push_back(
      {.identity = peer.describe(),
       .trust = TRY(device::trust_in(transaction, peer)),
       .confirmed = conversation.link.is_confirmed(),
       .prekey_expires = peer.prekey.transform([](const auto& prekey) { return prekey.expires; })});
  contact.last_message = std::max(contact.last_message, conversation.last_message);
  return {};
}

Result<Contact> report(const Transaction& transaction, const ContactRecord& record) {
  const Policy default_policy = TRY(device::load_settings(transaction)).default_policy;
  Contact contact{.name = record.name,
                  .policy = record.policy.value_or(default_policy),
                  .peer_requires = TRY(device::is_bound(transaction, record)),
                  .last_message = record.last_message,
                  .address = record.address,
                  .is_group = record.is_group,
                  .copies = record.signal.copies,
                  .marked = record.signal.marked,
                  .refused = record.signal.refused};
  for (const Peer& peer : TRY(device::devices_of(transaction, record)))
    TRY(add_device(transaction, peer, contact));
  for (const auto& [id, seen] : record.signal.members) {
    if (seen < record.signal.latest_sent) continue;
    if (auto member = TRY(transaction.find<ContactRecord>(Table::contacts, id))) {
      contact.members.push_back(std::move(member->name));
    }
  }
  return contact;
}

SafetyLine safety_line(const Peer& peer) {
  return {.identity = peer.describe(), .digits = sealing::safety_digits(peer.fingerprint)};
}

}  // namespace

Result<Contact> Device::contact(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<Contact> {
    return report(transaction, TRY(device::named_contact(transaction, name)));
  });
}

Result<std::vector<Contact>> Device::contacts() const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Contact>> {
    std::map<std::string, ContactRecord> by_name;
    for (ContactRecord& record : TRY(transaction.list<ContactRecord>(Table::contacts))) {
      std::string folded = TRY(wire::fold_name(record.name));
      by_name.emplace(std::move(folded), std::move(record));
    }
    std::vector<Contact> contacts;
    contacts.reserve(by_name.size());
    for (const auto& [name, record] : by_name) contacts.push_back(TRY(report(transaction, record)));
    return contacts;
  });
}

Result<std::vector<Stranger>> Device::strangers() const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<Stranger>> {
    std::vector<Stranger> strangers;
    for (const Peer& peer : TRY(device::list_strangers(transaction))) {
      std::optional<std::string> claims = TRY(device::contact_name_of(transaction, peer));
      strangers.push_back(
          {.identity = peer.describe(), .claims = std::move(claims), .seen = peer.seen});
    }
    return strangers;
  });
}

Result<std::vector<SafetyNumber>> Device::safety_numbers(std::string_view name) const {
  return core_->read([&](Transaction& transaction) -> Result<std::vector<SafetyNumber>> {
    const Peer self = Peer::of(core_->self().identity);
    const ContactRecord contact = TRY(device::named_contact(transaction, name));
    std::vector<SafetyNumber> numbers;
    for (const Peer& peer : TRY(device::devices_of(transaction, contact))) {
      const bool we_are_first = self.fingerprint < peer.fingerprint;
      numbers.push_back({.fingerprint = wire::hex(peer.fingerprint),
                         .first = safety_line(we_are_first ? self : peer),
                         .second = safety_line(we_are_first ? peer : self)});
    }
    return numbers;
  });
}

}  // namespace pqwrap

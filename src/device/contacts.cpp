// What a user changes about a Device's contacts.
#include "device/conversation.hpp"
#include "device/core.hpp"
#include "device/directory.hpp"
#include "device/input.hpp"
#include "device/signal_contacts.hpp"
#include "device/strangers.hpp"
#include "wire/name.hpp"

namespace pqwrap {
namespace {

using device::ContactRecord;
using device::Peer;
using device::Standing;
using device::Transaction;

// The one among `peers` whose fingerprint starts with these digits, in either case and any spacing.
Result<Peer> by_fingerprint(std::vector<Peer> peers, std::string_view typed) {
  constexpr std::size_t fewest_digits = 16;
  std::string digits;
  for (const char digit : typed) {
    if (digit != ' ')
      digits += digit >= 'A' && digit <= 'F' ? static_cast<char>(digit - 'A' + 'a') : digit;
  }
  if (digits.size() < fewest_digits ||
      digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return fail(Errc::invalid_argument, "a fingerprint is given as 16 or more of its hex digits");
  }
  std::erase_if(peers,
                [&](const Peer& peer) { return !wire::hex(peer.fingerprint).starts_with(digits); });
  if (peers.empty()) return fail(Errc::unknown_contact, "there is no device with that fingerprint");
  if (peers.size() > 1)
    return fail(Errc::invalid_argument, "two fingerprints start so", "give more digits");
  return std::move(peers.front());
}

Result<ContactRecord> find_or_create(Transaction& transaction, std::string_view name) {
  std::optional<ContactRecord> contact = TRY(device::addressed_contact(transaction, name));
  if (!contact) contact = TRY(device::find_contact(transaction, name));
  if (!contact) return device::create_contact(transaction, name);
  if (contact->is_group)
    return fail(Errc::name_taken, "a group has that name", "choose a different one");
  return std::move(*contact);
}

// The contact's devices that `newcomer` would take the place of.
Result<std::vector<Peer>> replaced_by(const Transaction& transaction, const ContactRecord& contact,
                                      const Peer& newcomer, const PinOptions& options) {
  std::vector<Peer> replaced;
  if (options.another_device) return replaced;
  const std::string name = TRY(wire::fold_name(newcomer.identity.name));
  for (Peer& peer : TRY(device::devices_of(transaction, contact))) {
    if (TRY(wire::fold_name(peer.identity.name)) == name) replaced.push_back(std::move(peer));
  }
  return replaced;
}

Result<Identity> raise_standing(Transaction& transaction, ContactRecord& contact, Peer peer,
                                Standing standing, const PinOptions& options) {
  peer.standing = std::max(peer.standing, standing);
  TRY(device::save_pinned(transaction, peer));
  TRY(device::take_place(transaction, contact, peer.fingerprint, options));
  return peer.describe();
}

// One of the contact's own keys, or a hand-added one that has shown up in its Signal conversation.
Result<Identity> accept_pinned(Transaction& transaction, ContactRecord& contact, Peer peer,
                               const PinOptions& options) {
  if (peer.contact != contact.id) {
    auto added = TRY(transaction.get<ContactRecord>(device::Table::contacts,
                                                    peer.contact.value_or(device::ContactId())));
    if (contact.address.empty() || !added.address.empty()) return device::identity_in_use();
    TRY(device::join(transaction, contact, std::move(added)));
    peer.contact = contact.id;
  }
  return raise_standing(transaction, contact, std::move(peer), Standing::accepted, options);
}

Result<Identity> add_card(Transaction& transaction, std::string_view name,
                          const sealing::Card& card, const PinOptions& options) {
  ContactRecord contact = TRY(find_or_create(transaction, name));
  Peer peer = Peer::of(card);
  if (auto pinned = TRY(device::find_pinned(transaction, peer.fingerprint))) {
    if (pinned->contact != contact.id) return device::identity_in_use();
    TRY(device::refresh_prekey(transaction, *pinned, card.prekey));
    return raise_standing(transaction, contact, std::move(*pinned), Standing::accepted, options);
  }
  if (TRY(replaced_by(transaction, contact, peer, options)).empty()) {
    return TRY(device::pin(transaction, contact, std::move(peer), Standing::accepted)).describe();
  }
  peer.contact = contact.id;
  TRY(device::save_stranger(transaction, peer));
  transaction.commit_despite_failure();
  return fail(Errc::identity_changed,
              "that contact has another key pinned under the name on this card",
              "check the fingerprint " + wire::hex(peer.fingerprint).substr(0, 32) +
                  " with them, then accept it");
}

}  // namespace

Result<Identity> Device::add_contact(std::string_view name, std::string_view card,
                                     const PinOptions& options) {
  return core_->write([&](Transaction& transaction) -> Result<Identity> {
    return add_card(transaction, name, TRY(device::read_card(card)), options);
  });
}

Result<Identity> Device::accept(std::string_view fingerprint, std::string_view name,
                                const PinOptions& options) {
  return core_->write([&](Transaction& transaction) -> Result<Identity> {
    ContactRecord contact = TRY(find_or_create(transaction, name));
    std::vector<Peer> candidates = TRY(device::list_strangers(transaction));
    std::erase_if(candidates, [&](const Peer& stranger) {
      return std::ranges::contains(contact.devices, stranger.fingerprint);
    });
    std::ranges::move(TRY(device::devices_of(transaction, contact)),
                      std::back_inserter(candidates));
    Peer peer = TRY(by_fingerprint(std::move(candidates), fingerprint));
    if (auto pinned = TRY(device::find_pinned(transaction, peer.fingerprint))) {
      return accept_pinned(transaction, contact, std::move(*pinned), options);
    }
    for (const Peer& old : TRY(replaced_by(transaction, contact, peer, options))) {
      TRY(device::unpin(transaction, contact, old.fingerprint));
    }
    return TRY(device::pin(transaction, contact, std::move(peer), Standing::accepted)).describe();
  });
}

Result<> Device::verify(std::string_view name, std::string_view fingerprint) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    ContactRecord contact = TRY(device::named_contact(transaction, name));
    Peer peer = TRY(by_fingerprint(TRY(device::devices_of(transaction, contact)), fingerprint));
    TRY(raise_standing(transaction, contact, std::move(peer), Standing::verified, {}));
    return {};
  });
}

Result<> Device::rename(std::string_view name, std::string_view new_name) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    ContactRecord contact = TRY(device::named_contact(transaction, name));
    return device::rename_contact(transaction, contact, new_name);
  });
}

Result<> Device::remove(std::string_view name, std::optional<std::string_view> fingerprint) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    ContactRecord contact = TRY(device::named_contact(transaction, name));
    if (!fingerprint) return device::erase_contact(transaction, std::move(contact));
    const Peer peer =
        TRY(by_fingerprint(TRY(device::devices_of(transaction, contact)), *fingerprint));
    return device::unpin(transaction, contact, peer.fingerprint);
  });
}

Result<> Device::set_policy(std::string_view name, Policy policy) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    TRY(device::check_policy(policy));
    // A conversation can be given its policy before its first message.
    std::optional<ContactRecord> contact = TRY(device::addressed_contact(transaction, name));
    if (!contact) contact = TRY(device::named_contact(transaction, name));
    contact->policy = policy;
    return device::save_contact(transaction, *contact);
  });
}

Result<> Device::reset(std::string_view name) {
  return core_->write([&](Transaction& transaction) -> Result<> {
    const ContactRecord contact = TRY(device::named_contact(transaction, name));
    for (const device::Fingerprint& peer : contact.devices) {
      auto conversation = TRY(device::Conversation::load(transaction, peer));
      conversation.link.end_all();
      TRY(conversation.save(transaction));
    }
    return {};
  });
}

}  // namespace pqwrap

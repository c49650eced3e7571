#include "device/directory.hpp"

#include "device/conversation.hpp"
#include "wire/name.hpp"

namespace pqwrap::device {
namespace {

Result<std::optional<ContactRecord>> look_up(const Transaction& transaction, Table index,
                                             std::string_view key) {
  const auto id = TRY(transaction.find<ContactId>(index, bytes_of(key)));
  if (!id) return std::nullopt;
  return TRY(transaction.get<ContactRecord>(Table::contacts, *id));
}

Result<> check_free(const Result<std::optional<ContactRecord>>& holder,
                    const ContactRecord& contact) {
  if (!holder) return std::unexpected(holder.error());
  if (*holder && (*holder)->id != contact.id) {
    return fail(Errc::name_taken, "another contact has that name", "choose a different one");
  }
  return {};
}

crypto::Digest key_hash(const Peer& peer) { return crypto::sha256({peer.identity.key}); }

// Absent once cards of two contacts have had the name, so that neither is taken for the other.
using NameHolder = std::optional<Fingerprint>;

Result<> index_card_name(Transaction& transaction, const Peer& peer) {
  const std::string name = TRY(wire::fold_name(peer.identity.name));
  NameHolder holder = peer.fingerprint;
  if (const auto earlier = TRY(transaction.find<NameHolder>(Table::card_names, bytes_of(name)))) {
    if (!*earlier) return {};
    if (TRY(transaction.get<Peer>(Table::peers, **earlier)).contact != peer.contact) holder.reset();
  }
  return transaction.put(Table::card_names, bytes_of(name), holder);
}

}  // namespace

Result<StoredSettings> load_settings(const Transaction& transaction) {
  return transaction.find_or_default<StoredSettings>(Table::settings, only_record);
}

// Addresses come first, since a peer may choose another's address as the name on its card.
Result<std::optional<ContactRecord>> find_contact(const Transaction& transaction,
                                                  std::string_view name) {
  if (auto contact = TRY(contact_at(transaction, name))) return contact;
  return look_up(transaction, Table::names, TRY(wire::fold_name(name)));
}

Result<ContactRecord> named_contact(const Transaction& transaction, std::string_view name) {
  if (auto contact = TRY(find_contact(transaction, name))) return std::move(*contact);
  return fail(Errc::unknown_contact, "there is no contact of that name", "add their card first");
}

Result<std::optional<ContactRecord>> contact_at(const Transaction& transaction,
                                                std::string_view address) {
  return look_up(transaction, Table::addresses, address);
}

Result<ContactRecord> create_contact(Transaction& transaction, std::string_view name) {
  ContactRecord contact{.id = crypto::random_bytes<std::tuple_size_v<ContactId>>()};
  TRY(rename_contact(transaction, contact, name));
  return contact;
}

Result<> rename_contact(Transaction& transaction, ContactRecord& contact, std::string_view name) {
  std::string tidy = TRY(wire::tidy_name(name));
  if (tidy.empty()) return fail(Errc::invalid_argument, "a contact needs a name");
  TRY(check_free(find_contact(transaction, tidy), contact));
  if (!contact.name.empty())
    TRY(transaction.erase(Table::names, bytes_of(TRY(wire::fold_name(contact.name)))));
  contact.name = std::move(tidy);
  TRY(transaction.put(Table::names, bytes_of(TRY(wire::fold_name(contact.name))), contact.id));
  return save_contact(transaction, contact);
}

Result<> set_address(Transaction& transaction, ContactRecord& contact, std::string_view address) {
  TRY(check_free(contact_at(transaction, address), contact));
  if (!contact.address.empty()) {
    TRY(transaction.erase(Table::addresses, bytes_of(contact.address)));
    TRY(transaction.erase(Table::address_count, only_record));
  }
  contact.address = address;
  if (!address.empty()) TRY(transaction.put(Table::addresses, bytes_of(address), contact.id));
  return save_contact(transaction, contact);
}

Result<> save_contact(Transaction& transaction, const ContactRecord& contact) {
  return transaction.put(Table::contacts, contact.id, contact);
}

Result<> erase_contact(Transaction& transaction, ContactRecord contact) {
  while (!contact.devices.empty()) TRY(unpin(transaction, contact, contact.devices.back()));
  TRY(set_address(transaction, contact, {}));
  TRY(transaction.erase(Table::names, bytes_of(TRY(wire::fold_name(contact.name)))));
  return transaction.erase(Table::contacts, contact.id);
}

Result<std::optional<Peer>> find_pinned(const Transaction& transaction,
                                        const Fingerprint& fingerprint) {
  return transaction.find<Peer>(Table::peers, fingerprint);
}

Result<std::optional<Peer>> find_same_key(const Transaction& transaction, const Peer& peer) {
  const auto holder = TRY(transaction.find<Fingerprint>(Table::peer_keys, key_hash(peer)));
  if (!holder) return std::nullopt;
  return find_pinned(transaction, *holder);
}

Result<std::vector<Peer>> devices_of(const Transaction& transaction, const ContactRecord& contact) {
  std::vector<Peer> peers;
  peers.reserve(contact.devices.size());
  for (const Fingerprint& device : contact.devices)
    peers.push_back(TRY(transaction.get<Peer>(Table::peers, device)));
  return peers;
}

Result<Trust> trust_in(const Transaction& transaction, const Peer& peer) {
  if (peer.standing != Standing::first_use || !peer.contact) return peer.trust();
  const auto contact = TRY(transaction.get<ContactRecord>(Table::contacts, *peer.contact));
  for (const Fingerprint& other : contact.devices) {
    if (other == peer.fingerprint) continue;
    if (TRY(transaction.get<Peer>(Table::peers, other)).is_approved()) return Trust::changed;
  }
  return peer.trust();
}

Result<> save_pinned(Transaction& transaction, const Peer& peer) {
  return transaction.put(Table::peers, peer.fingerprint, peer);
}

Result<Peer> pin(Transaction& transaction, ContactRecord& contact, Peer peer, Standing standing) {
  if (TRY(transaction.find<Fingerprint>(Table::peer_keys, key_hash(peer))))
    return identity_in_use();
  if (contact.devices.size() >= limits::devices_per_contact) return too_many_devices();
  peer.contact = contact.id;
  peer.standing = standing;
  contact.devices.push_back(peer.fingerprint);
  TRY(transaction.erase(Table::strangers, peer.fingerprint));
  TRY(transaction.put(Table::peer_keys, key_hash(peer), peer.fingerprint));
  TRY(index_card_name(transaction, peer));
  TRY(save_pinned(transaction, peer));
  TRY(save_contact(transaction, contact));
  return peer;
}

std::unexpected<Error> identity_in_use() {
  return fail(Errc::identity_in_use, "that key is already pinned under another name",
              "someone may be passing off another's card as their own");
}

std::unexpected<Error> too_many_devices() {
  return fail(Errc::too_large, "that contact has too many devices", "remove those that are gone");
}

void detach(ContactRecord& contact, const Fingerprint& fingerprint) {
  std::erase(contact.devices, fingerprint);
  for (Endpoint& endpoint : contact.signal.endpoints) {
    if (endpoint.key == fingerprint) endpoint.key.reset();
    if (endpoint.waiting == fingerprint) endpoint.waiting.reset();
  }
  std::erase_if(contact.signal.demands,
                [&](const Demand& demand) { return demand.by == fingerprint; });
}

Result<> unpin(Transaction& transaction, ContactRecord& contact, Fingerprint fingerprint) {
  const Peer peer = TRY(transaction.get<Peer>(Table::peers, fingerprint));
  const std::string card_name = TRY(wire::fold_name(peer.identity.name));
  if (TRY(transaction.find_or_default<NameHolder>(Table::card_names, bytes_of(card_name))) ==
      fingerprint) {
    TRY(transaction.erase(Table::card_names, bytes_of(card_name)));
  }
  TRY(TRY(Conversation::load(transaction, fingerprint)).erase(transaction));
  TRY(transaction.erase(Table::peer_keys, key_hash(peer)));
  TRY(transaction.erase(Table::peers, fingerprint));
  detach(contact, fingerprint);
  return save_contact(transaction, contact);
}

Result<> refresh_prekey(Transaction& transaction, Peer& peer, const sealing::Prekey& prekey) {
  // An old card pasted again must not undo a newer one.
  const bool outdated =
      peer.prekey && (peer.prekey->key == prekey.key || !prekey.usable(transaction.now()));
  if (peer.ever_confirmed || outdated) return {};
  peer.prekey = prekey;
  return save_pinned(transaction, peer);
}

Result<std::optional<ContactId>> claimed_contact(const Transaction& transaction,
                                                 std::string_view card_name) {
  const std::string folded = TRY(wire::fold_name(card_name));
  if (folded.empty()) return std::nullopt;
  if (const auto holder = TRY(transaction.find<NameHolder>(Table::card_names, bytes_of(folded)))) {
    if (!*holder) return std::nullopt;
    return TRY(transaction.get<Peer>(Table::peers, **holder)).contact;
  }
  return transaction.find<ContactId>(Table::names, bytes_of(folded));
}

}  // namespace pqwrap::device

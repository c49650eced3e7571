// Contacts and their devices, with the indexes that find them.
#pragma once

#include "device/records.hpp"
#include "device/transaction.hpp"

namespace pqwrap::device {

[[nodiscard]] Result<StoredSettings> load_settings(const Transaction& transaction);

// By Signal address, or else by name.
[[nodiscard]] Result<std::optional<ContactRecord>> find_contact(const Transaction& transaction,
                                                                std::string_view name);
// The same, or `unknown_contact`.
[[nodiscard]] Result<ContactRecord> named_contact(const Transaction& transaction,
                                                  std::string_view name);
[[nodiscard]] Result<std::optional<ContactRecord>> contact_at(const Transaction& transaction,
                                                              std::string_view address);

// Each of these three fails with `name_taken` if another contact answers to that name or address.
[[nodiscard]] Result<ContactRecord> create_contact(Transaction& transaction, std::string_view name);
[[nodiscard]] Result<> rename_contact(Transaction& transaction, ContactRecord& contact,
                                      std::string_view name);
[[nodiscard]] Result<> set_address(Transaction& transaction, ContactRecord& contact,
                                   std::string_view address);
// For changes to anything but the name, the address and the devices.
[[nodiscard]] Result<> save_contact(Transaction& transaction, const ContactRecord& contact);
[[nodiscard]] Result<> erase_contact(Transaction& transaction, ContactRecord contact);

[[nodiscard]] Result<std::optional<Peer>> find_pinned(const Transaction& transaction,
                                                      const Fingerprint& fingerprint);
// The pinned device with the key of `peer`, under that name or another.
[[nodiscard]] Result<std::optional<Peer>> find_same_key(const Transaction& transaction,
                                                        const Peer& peer);
[[nodiscard]] Result<std::vector<Peer>> devices_of(const Transaction& transaction,
                                                   const ContactRecord& contact);
// What a confirmed message from it is worth outside Signal. Signal's layer alone must not be able
// to add a reader to a contact that the user has approved, so a first-use key there counts as
// changed.
[[nodiscard]] Result<Trust> trust_in(const Transaction& transaction, const Peer& peer);
// For changes to a pinned peer's prekey or standing.
[[nodiscard]] Result<> save_pinned(Transaction& transaction, const Peer& peer);

// Makes a new identity or a stranger a device of `contact`, with any sessions that it has. Fails
// with `identity_in_use`, before it writes, if that key is pinned already.
[[nodiscard]] Result<Peer> pin(Transaction& transaction, ContactRecord& contact, Peer peer,
                               Standing standing);
[[nodiscard]] std::unexpected<Error> identity_in_use();
[[nodiscard]] std::unexpected<Error> too_many_devices();
// Takes the device out of the record, which the caller saves.
void detach(ContactRecord& contact, const Fingerprint& fingerprint);
// Forgets the device and its sessions.
[[nodiscard]] Result<> unpin(Transaction& transaction, ContactRecord& contact,
                             Fingerprint fingerprint);
// Takes a card's prekey for a pinned peer, unless a session has been confirmed.
[[nodiscard]] Result<> refresh_prekey(Transaction& transaction, Peer& peer,
                                      const sealing::Prekey& prekey);

// The contact that a card with this name passes itself off as, if there is just one.
[[nodiscard]] Result<std::optional<ContactId>> claimed_contact(const Transaction& transaction,
                                                               std::string_view card_name);

}  // namespace pqwrap::device

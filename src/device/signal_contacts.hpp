// As much of Signal's contacts and groups as a Device's own calls need. src/signal has the rest.
#pragma once

#include "device/directory.hpp"

namespace pqwrap::device {

// A UUID in lower case, if the text is one in either case.
[[nodiscard]] std::optional<std::string> account_from_text(std::string_view text);
// Whether it is a service id, or a group's id in base64.
[[nodiscard]] bool is_signal_address(std::string_view text);

// A new contact or group, under a name that stands in until a card or the user gives one.
[[nodiscard]] Result<ContactRecord> create_at(Transaction& transaction, std::string_view address,
                                              bool is_group);
// If `name` is a Signal address, whoever has it, made now if need be.
[[nodiscard]] Result<std::optional<ContactRecord>> addressed_contact(Transaction& transaction,
                                                                     std::string_view name);
// Renames the contact, and adds a few digits to a name that is taken. A name that cannot be used
// changes nothing.
[[nodiscard]] Result<> offer_name(Transaction& transaction, ContactRecord& contact,
                                  std::string_view name);

// Whether another device's `require` binds us in this conversation.
[[nodiscard]] Result<bool> is_bound(const Transaction& transaction, const ContactRecord& contact);

// Moves a pinned device with its sessions. The caller saves both records.
[[nodiscard]] Result<> move_device(Transaction& transaction, Peer peer, ContactRecord& from,
                                   ContactRecord& to);
// Gives `contact` the devices of one who was `added` by hand, and the stricter of their policies.
// `added` is erased.
[[nodiscard]] Result<> join(Transaction& transaction, ContactRecord& contact, ContactRecord added);

// Gives a key that the user has just approved the addresses at which it waited, and ends its
// mark. The keys that it replaces there are forgotten, unless it is just a further device.
[[nodiscard]] Result<> take_place(Transaction& transaction, ContactRecord& contact,
                                  const Fingerprint& approved, const PinOptions& options);

}  // namespace pqwrap::device

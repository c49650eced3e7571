// What statements do to the directory: docs/protocol.md, D5. lineage.hpp has the rules themselves.
#pragma once

#include "contacts/directory.hpp"
#include "pqwrap/linking.hpp"
#include "siblings/statements.hpp"

namespace pqwrap::contacts {

// Takes the roster that a confirmed frame of `sender` has brought. It counts only for the contact
// that holds that key, which the roster may change. Gives the ids that are to be acknowledged.
[[nodiscard]] Result<std::vector<siblings::Acknowledgement>> apply_roster(
    Directory& directory, const sealing::OwnIdentity& self, const Fingerprint& sender,
    const siblings::Statements& statements);

// Whether nothing but a vouch ties a key to the contact that holds it. Anyone can vouch for a card.
[[nodiscard]] bool is_only_vouched_for(const ContactRecord& holder, const Fingerprint& key);

// The user has linked or retired devices. Does the same to their keys in a contact that is the
// user: our own Signal account, or one that was added by hand.
[[nodiscard]] Result<> follow_own_roster(Directory& directory, ContactRecord& contact);

// Fails with `identity_retired` if that contact, or the one that the key belongs to, has retired
// it.
[[nodiscard]] Result<> refuse_retired(Directory& directory, const ContactRecord& contact,
                                      const Peer& peer);

// The error for sending to a contact whose devices contradict each other.
[[nodiscard]] std::unexpected<Error> disputed();

// The work of Device::vouches and Device::take_news.
[[nodiscard]] Result<std::vector<Vouching>> list_vouches(Directory& directory);
[[nodiscard]] Result<std::vector<News>> take_news(Directory& directory);

}  // namespace pqwrap::contacts

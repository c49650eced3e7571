// What Signal's messages teach the directory: which key is at an address, which addresses are one
// person, and which account is ours. docs/trust.md gives the rules.
#pragma once

#include "contacts/directory.hpp"

namespace pqwrap::contacts {

// A card, or a frame, has shown a key at one device of an account. The key is pinned there, or left
// to wait for the user. What the device can observe of that never depends on whether we know the
// key. `required` says that the message's own conversation is under `require`.
[[nodiscard]] Result<> see_key(Directory& directory, ContactRecord& account, SignalDevice& device,
                               const Peer& shown, bool required);

// A confirmed frame has proved a key at a device that showed it. A contact who was added by hand
// with that key joins the account, and one who had merely shown its card loses it.
[[nodiscard]] Result<> prove_key(Directory& directory, ContactRecord& account, SignalDevice& device,
                                 const Peer& proved);

// Whether the key is another Signal account's beyond dispute: proved there, or approved.
[[nodiscard]] Result<bool> belongs_elsewhere(Directory& directory, const ContactRecord& account,
                                             const Peer& peer);

// The key that we would wrap for at a device, and what is known of it.
struct KeyAtDevice {
  Peer peer;
  Trust trust = Trust::changed;  // As trust_in_signal() gives it.
  // A session elsewhere has confirmed the key, and none has here. Whoever is here may be someone
  // else, so it gets nothing that a user wrote.
  bool needs_proof = false;
};

[[nodiscard]] Result<std::optional<KeyAtDevice>> key_at(Directory& directory,
                                                        const ContactRecord& account,
                                                        const SignalDevice& device);

// Whether a key waits at the device that the user can see, and so accept or remove.
[[nodiscard]] Result<bool> awaits_user(Directory& directory, const ContactRecord& account,
                                       const SignalDevice& device);

// Whether any conversation that the account takes part in is under `require`. What it has only
// inherited does not count for a stranger, who could tell by our answer.
[[nodiscard]] Result<bool> is_ever_required(Directory& directory, const ContactRecord& account);

// Whether the account shows a hand-added key of a contact under `require`. Until the two are
// joined, that policy covers what the user writes to the account.
[[nodiscard]] Result<bool> shows_required_key(Directory& directory, const ContactRecord& account);

// Notes that text is announcing the account's new keys, and ends announcements that have run out.
void start_announcements(ContactRecord& account, const Dates& dates);
void end_announcements(ContactRecord& account, const Dates& dates);

// The account says that a phone-number identity is its own, or the host does, which is `certain`.
// A claim can only make the account's own conversation stricter.
[[nodiscard]] Result<> tie_phone_identity(Directory& directory, ContactRecord& account,
                                          const std::string& phone_identity, bool certain);

// The user may verify a number after an account has claimed it, so this is asked for each copy.
[[nodiscard]] Result<> inherit_verification(Directory& directory, ContactRecord& account);

// Notes which account is ours. Keys that the layer pinned there before it knew must wait.
[[nodiscard]] Result<> learn_own_account(Directory& directory, const std::string& address);

// For the user's choices.

// Moves a held key to `account` with its sessions, and with what the user has said of it.
[[nodiscard]] Result<> move_key(Directory& directory, const Peer& peer, ContactRecord& from,
                                ContactRecord& account);
// Gives `account` the keys of a contact who was `added` by hand, and the stricter of their
// policies. `added` is erased.
[[nodiscard]] Result<> join(Directory& directory, ContactRecord& account, ContactRecord& added);
// Frees the key from a contact that has only shown its card. Any other holder keeps it.
[[nodiscard]] Result<> take_from_claimant(Directory& directory, const Peer& peer);
[[nodiscard]] std::unexpected<Error> too_many_devices();

}  // namespace pqwrap::contacts

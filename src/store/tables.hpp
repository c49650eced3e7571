// What a home holds, and which room writes it. The numbers are a stored format.
#pragma once

#include "store/store.hpp"

namespace pqwrap::store {

// Tables below `first_live_table` go into a backup. The others never do, since their return would
// undo forward secrecy or has no use.
enum class Table : std::uint8_t {
  // src/device
  identity = 1,   // One StoredIdentity.
  calendar = 20,  // One Calendar.

  // src/contacts
  settings = 2,    // One HomeSettings.
  contacts = 3,    // ContactRecord, by its id.
  names = 4,       // A contact's id, by its folded name.
  addresses = 5,   // A contact's id, by its Signal address.
  peers = 6,       // Peer, by fingerprint.
  peer_keys = 7,   // A peer's fingerprint, by the hash of its key alone.
  card_names = 8,  // A peer's fingerprint, by the folded name on its card. None, once it is shared.
  ledger = 9,      // A page of hashes of what has travelled inside and outside `require`.
  claims = 10,     // Peer, by the id of a claim: a key at a Signal address that has not proved it.
  timelines = 11,  // Timeline, by its author's contact id.
  roster = 21,     // One siblings::OwnRoster.
  members = 30,    // The ids of a group's members, by its contact id.
  news = 91,       // One list of what contacts' devices have changed, until it is shown.
  strangers = 65,  // Peer, by fingerprint.
  address_count = 72,  // One estimate of the size of `addresses`.
  signs = 80,          // A part of a SignLog, by its conversation's address and a slot.

  // src/messaging
  prekeys = 64,      // One session::Prekeys.
  links = 66,        // StoredLink, by the peer's id.
  session_ids = 67,  // A peer's id, by the id of a session with it.
  openings = 68,     // Nothing, by a prekey's id and a session's. Against replay.
  digests = 69,      // A block of digests, by the peer's id and a slot.
  held = 70,         // HeldKey, by ticket.
  tickets = 71,      // One range of the tickets that may still be held.
  link_dates = 90,   // By the peer's id, the date of the oldest thing that ages in its link.
  held_index = 100,  // A ticket and a sender, by the digest of their message.
  skipped = 101,     // A page of skipped keys, by the peer's id, a session's and a position.
};

inline constexpr std::uint8_t first_live_table = 64;
// The key in a table that has one record.
inline constexpr ByteView only_record;

}  // namespace pqwrap::store

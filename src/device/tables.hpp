// What a home holds. The numbers are a stored format.
#pragma once

#include "store/store.hpp"

namespace pqwrap::store {

enum class Table : std::uint8_t {
  // These go into a backup.
  identity = 1,    // One StoredIdentity.
  settings = 2,    // One StoredSettings.
  contacts = 3,    // ContactRecord, by its id.
  names = 4,       // A contact's id, by its folded name.
  addresses = 5,   // A contact's id, by its Signal address.
  peers = 6,       // Peer, by fingerprint.
  peer_keys = 7,   // A peer's fingerprint, by the hash of its key alone.
  card_names = 8,  // A peer's fingerprint, by the folded name on its card. None, once it is shared.
  ledger = 9,      // A page of hashes of what the Signal layer sent inside and outside `require`.

  // These never do, since their return would undo forward secrecy or has no use.
  prekeys = 64,        // One session::Prekeys.
  strangers = 65,      // Peer, by fingerprint.
  conversations = 66,  // Conversation, by the peer's fingerprint.
  session_ids = 67,    // A peer's fingerprint, by the id of a session with it.
  openings = 68,       // Nothing, by a prekey's id and a session's. Against replay.
  digests = 69,        // A block of digests, by the peer's fingerprint and a slot.
  held = 70,           // HeldKey, by ticket.
  tickets = 71,        // One range of the tickets that may still be held.
  address_count = 72,  // One estimate of the size of `addresses`.
};

}  // namespace pqwrap::store

namespace pqwrap::device {

using store::Table;

inline constexpr std::uint8_t first_live_table = 64;
// The key in a table that has one record.
inline constexpr ByteView only_record;

}  // namespace pqwrap::device

// Every size, count and time that an outsider can push on. docs/formats.md lists them for users.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "pqwrap/message.hpp"

namespace pqwrap::limits {

// Bytes of UTF-8 in a name: some forty characters in any script.
inline constexpr std::size_t name_size = 128;
// A context is an address or a purpose, not data.
inline constexpr std::size_t context_size = 4096;

// A one-shot message must be held whole. This is above Signal's 96 KiB.
inline constexpr std::size_t one_shot_plaintext = max_one_shot_size;
// Room for the largest handshakes and extensions on top of that.
inline constexpr std::size_t one_shot_message = one_shot_plaintext + (64 * 1024);
// Devices that one stream is for. Each adds up to 16 bytes to every chunk.
inline constexpr std::size_t stream_recipients = 1024;
inline constexpr std::size_t stream_header = inspection_prefix_size;
// Entries tried in one stream. More than one fits only if two 16-bit hints collide.
inline constexpr std::size_t stream_attempts = 8;

// How far a counter may run ahead: the work that a forged one can cause, at one hash a step.
inline constexpr std::uint32_t counter_gap = 32768;
// Keys kept in one session for messages that have not come yet: the newest, and beside them the
// oldest, so that a flood of lost messages does not push out a file that was waiting before it.
inline constexpr std::size_t skipped_keys = 2048;
inline constexpr std::size_t oldest_skipped_keys = 512;
// How long a skipped key or a superseded session is kept. Signal queues a message for 45 days, and
// the dates of both the start and the end may be off by `clock_error`.
inline constexpr std::chrono::days old_key_life{50};
// A pair of devices is reported as not healing after this long, or this many messages, in an epoch.
inline constexpr std::chrono::days healing_time{30};
inline constexpr std::uint64_t healing_messages = 100;
// An unanswered offer, answer or rider is repeated at least this often, in messages.
inline constexpr std::uint32_t longest_backoff = 128;
// Sessions with one device in each state, so that one state never evicts another.
inline constexpr std::size_t sessions_per_state = 4;
// One opening, and a reply or a ping for every other session.
inline constexpr std::size_t riders = 1 + (2 * sessions_per_state);
// Each is well above the largest that ML-KEM-1024 needs.
inline constexpr std::size_t rider_body = 8192;
inline constexpr std::size_t extensions = 16384;
// Ended sessions with one device whose openings are still known as replays.
inline constexpr std::size_t ended_sessions = 32;
// Messages from one device that are recognised as duplicates.
inline constexpr std::size_t opened_digests = 2048;

// Identities that wait to be accepted. The oldest gives way.
inline constexpr std::size_t strangers = 64;
inline constexpr std::size_t devices_per_contact = 64;

// Devices that one vouches for: more than the five that Signal links to an account.
inline constexpr std::size_t siblings = 8;
// Retirements that a device repeats. With the siblings, they make a roster of at most 1.3 KB.
inline constexpr std::size_t retirements = 32;
// Siblings' keys in one frame. More of ML-KEM-1024's would not fit the extensions that 1.0 takes.
inline constexpr std::size_t siblings_per_frame = 3;
// One for a roster, and one for each sibling.
inline constexpr std::size_t acknowledgements = 1 + siblings;
// Vouches between a key and one that the user chose: a lifetime's computers, each replacing the
// last.
inline constexpr std::uint8_t vouch_chain = 8;
// Changes in contacts' devices that wait to be shown. The oldest gives way.
inline constexpr std::size_t news = 256;
// A link bundle is held whole. This is some twenty thousand contacts.
inline constexpr std::size_t bundle_plaintext = std::size_t{64} * 1024 * 1024;

// A card lasts at least this long, and its prekey is handed out for as long again before that.
inline constexpr std::chrono::days card_life{30};
inline constexpr std::chrono::days longest_card_life{3650};
// An expired prekey is kept for a message that waited 30 days, and two more for wrong clocks.
inline constexpr std::chrono::days prekey_grace{32};
// Prekeys of cards for publishing that are kept at one time.
inline constexpr std::size_t long_lived_prekeys = 24;
// First messages accepted under one prekey, each of which leaves a record against replay.
inline constexpr std::uint32_t openings_per_prekey = 65536;

// The clock is believed when it has moved by no more than this, which covers a wrong time zone.
// Every lifetime allows for it.
inline constexpr std::chrono::days clock_error{2};
// A larger jump is believed once a run has started this much later, and finds the clock gone on.
inline constexpr std::chrono::days jump_confirmation{1};
// How often the clock's reading is stored, and old keys are sought.
inline constexpr std::chrono::hours calendar_interval{1};

// Held keys: more than the backlog that a host takes before it commits, for longer than that takes.
inline constexpr std::uint64_t held_keys = 16384;
inline constexpr std::chrono::minutes hold_time{10};

}  // namespace pqwrap::limits

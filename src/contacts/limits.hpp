// The bounds on what Signal's messages can make the directory remember. docs/signal.md lists them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace pqwrap::limits {

// How long text announces a new key. Once is not enough: that message may be one that nobody sees.
inline constexpr std::chrono::days announcement{3};

// Conversations beyond which an incoming message starts no new one. Sending always does.
inline constexpr std::uint32_t conversations = 16384;
// Groups that one account's messages can put it in, so that it cannot use up the conversations.
inline constexpr std::size_t groups_per_account = 256;
// Twice Signal's largest group, which leaves room for those who have left.
inline constexpr std::size_t group_members = 2048;
// Phone-number identities remembered for one account. A person changes number a few times.
inline constexpr std::size_t phone_identities = 8;

// Demands for `require` that are recorded in one conversation. Any one of them binds it.
inline constexpr std::size_t demands = 2048;
// And of those, from one account: more than it can link devices.
inline constexpr std::size_t demands_per_account = 16;

// Separate spans in one set of times. Past it the nearest two merge, which errs on the safe side.
inline constexpr std::size_t time_spans = 64;
// Runs in one author's timeline. An honest edit is for a message of the last day or two.
inline constexpr std::size_t timeline_runs = 128;
// For how long after a message Signal's clients let its author edit it.
inline constexpr std::chrono::days edit_window{1};
// How far ahead of our clock another device's may honestly be.
inline constexpr std::chrono::days clock_skew{1};

// Signal's servers keep an attachment for 45 days, and its clients resend for 14. The rest is for
// wrong clocks, as in `old_key_life`.
inline constexpr std::chrono::days ledger_life{50};
// Entries of one kind from incoming messages on each of the ledger's 4,096 pages. Ours are never
// pushed out.
inline constexpr std::size_t ledger_page_incoming = 32;

// The window's signs are kept for each conversation's latest 4,096 messages, in about 75 KiB. One
// page is rewritten with every message, so a page is small.
inline constexpr std::size_t sign_page_entries = 32;
inline constexpr std::size_t sign_pages = 128;
// Refused messages whose reason is kept, in each conversation. They are rewritten with that page.
inline constexpr std::size_t sign_refusals = 32;

}  // namespace pqwrap::limits

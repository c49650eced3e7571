// The Signal layer's sizes and counts. docs/signal.md lists them for users.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace pqwrap::limits {

// The server takes 96 KiB, of which a prekey message and sealed sender may need up to 4 KiB.
inline constexpr std::size_t signal_content = 92 * 1024;
// Longer Content counts as malformed. No honest server delivers a tenth of this.
inline constexpr std::size_t readable_content = 1024 * 1024;
// Signal's clients drop a longer body.
inline constexpr std::size_t signal_body = 2048;
// Combining characters in a row under a mark. A taller stack could be drawn over it.
inline constexpr std::size_t stacked_characters = 4;
// How long text announces a new key. Once is not enough: that message may be one that nobody sees.
inline constexpr std::chrono::days announcement{3};

// Conversations beyond which an incoming message starts no new one. Sending always does.
inline constexpr std::uint32_t conversations = 16384;
// libsignal's device ids end here, which bounds the devices of one account.
inline constexpr std::uint32_t signal_device_id = 127;
// Twice Signal's largest group, which leaves room for those who have left.
inline constexpr std::size_t group_members = 2048;
// Devices whose `require` is recorded in one conversation. Any one of them is enough to bind it.
inline constexpr std::size_t demands = 2048;

// Signal's servers keep an attachment for 45 days, and its clients resend for 14.
inline constexpr std::chrono::days ledger_life{46};
// Entries from incoming messages on each of the ledger's 4,096 pages. Ours are never pushed out.
inline constexpr std::size_t ledger_page_incoming = 32;
// Attachment keys noted from one incoming message: twice what Signal's clients accept.
inline constexpr std::size_t incoming_attachments = 64;

}  // namespace pqwrap::limits

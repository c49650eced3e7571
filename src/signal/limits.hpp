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
// libsignal's device ids end here, which bounds the devices of one account.
inline constexpr std::uint32_t signal_device_id = 127;
// Attachment keys noted from one incoming message: twice what Signal's clients accept.
inline constexpr std::size_t incoming_attachments = 64;
// How long Signal's clients show a story.
inline constexpr std::chrono::days story_life{1};

}  // namespace pqwrap::limits

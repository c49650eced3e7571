// Content that stands in for other content. Each is built afresh from a list of the fields that it
// keeps, so nothing that the list does not name can ride along.
#pragma once

#include "signal/content.hpp"

namespace pqwrap::signal {

// node/src/signal exports these, and docs/signal.md quotes them.
namespace texts {
inline constexpr std::string_view notice = "[pqwrap] Unreadable without pqwrap.";
inline constexpr std::string_view withheld = "[pqwrap] Sent only to devices with pqwrap.";
inline constexpr std::string_view invitation =
    "[pqwrap] I would like to talk through pqwrap. If you have it, reply with /pqwrap";
inline constexpr std::string_view unreadable =
    "[pqwrap] This message could not be opened. Ask for it again.";
inline constexpr std::string_view unprotected = "[pqwrap: NOT PROTECTED]";
inline constexpr std::string_view unconfirmed = "[pqwrap: SENDER NOT CONFIRMED]";
inline constexpr std::string_view new_key = "[pqwrap: NEW KEY, compare safety numbers]";
}  // namespace texts

// Shows nothing.
[[nodiscard]] Bytes null_content();
// Shows nothing, but keeps a sender key and the like that travel beside the message.
[[nodiscard]] Bytes emptied(const Content& content);

enum class Keep : std::uint8_t {
  place,       // The conversation, the time and the timer: a new message.
  edit,        // Also that it is an edit, and of which message.
  companions,  // Also a sender key and the like.
};

// The same message with `text` for all that it said. With no data message it shows nothing.
[[nodiscard]] Bytes with_notice(const Content& content, std::string_view text, Keep keep);

// The text and attachments under `mark`, without anything that could hide it.
// Requires can_be_marked(content).
[[nodiscard]] Bytes with_mark(const Content& content, std::string_view mark);

}  // namespace pqwrap::signal

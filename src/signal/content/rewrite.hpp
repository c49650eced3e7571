// Content that stands in for other content. Each is built afresh from a list of the fields that it
// keeps, so nothing that the list does not name can ride along.
#pragma once

#include "signal/content/content.hpp"

namespace pqwrap::signal {

// node/src/signal exports these, and docs/signal.md quotes them.
namespace texts {
// What a user types to invite someone.
inline constexpr std::string_view invite = "/pqwrap";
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

// Whether the user has typed an invitation.
[[nodiscard]] bool is_invitation(const Content& content);
// Whether a layer wrote it in place of a message under `require`. A client that forwards those
// words adds its profile key.
[[nodiscard]] bool is_withheld_notice(const Content& content);

// Shows nothing.
[[nodiscard]] Bytes null_content();
// Shows nothing, but keeps a sender key and the like that travel beside the message.
[[nodiscard]] Bytes emptied(const Content& content);

enum class Keep : std::uint8_t {
  place,       // The conversation, the time and the timer: a new message.
  edit,        // Also that it is an edit, and of which message.
  companions,  // Also a sender key and the like.
};

// The same message with `text` for all that it said. What a client does not show as a
// message of its own becomes nothing.
[[nodiscard]] Bytes with_notice(const Content& content, std::string_view text, Keep keep);

// The text and attachments under `mark`, which may be empty, without anything that could hide it.
// Requires can_be_marked(content), or an edit, which stays one.
[[nodiscard]] Bytes with_mark(const Content& content, std::string_view mark);

// The same answer to a backfill, with only such attachments as with_mark() lets through, and
// without a long text, which a client would put in place of the body.
[[nodiscard]] Bytes with_plain_backfill(const Content& content);

// The same transcript without its destination's phone number. A client that gets both a number and
// a service id may file it by the number. Absent if it has no number, or nothing else to go by.
[[nodiscard]] std::optional<Bytes> without_phone_number(const Content& content);

// The same Content, with a quote that only points to its original. Requires a data message.
[[nodiscard]] Bytes with_bare_quote(const Content& content);

}  // namespace pqwrap::signal

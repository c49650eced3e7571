// What a Content is, and whose conversation it belongs to.
#pragma once

#include <optional>
#include <string>

#include "pqwrap/bytes.hpp"

namespace pqwrap::signal {

// In rising order of care. Content of several kinds has the last of them.
enum class Kind : std::uint8_t {
  control,   // Receipts, typing, calls, sender keys, group updates, most sync messages.
  action,    // Changes what the reader sees but says nothing: a deletion, a new timer.
  unknown,   // Signal has added it since, or it is malformed.
  authored,  // Text, attachments, edits, reactions, stories and the like.
};

// Whether it may hold something that a user wrote.
[[nodiscard]] constexpr bool is_private(Kind kind) { return kind >= Kind::unknown; }

enum class Place : std::uint8_t {
  direct,   // The conversation with the other end.
  account,  // A sync message about the conversation with `Content::conversation`.
  group,
  unnamed,  // It names none, or several, or does so in a way that we cannot follow.
};

// Views borrow from the encoded Content.
struct Content {
  ByteView encoded;
  bool regular = true;  // Well formed, and read alike by every parser. Else no view below is set.
  Kind kind = Kind::control;
  Place place = Place::direct;
  std::string conversation;  // The account or the group id.
  std::string typing_in;     // A group id. Unlike a master key, it proves no membership.
  bool is_sync = false;
  bool is_story = false;
  std::uint64_t timestamp = 0;  // Of the data message. With its sender, this is its identity.

  // The one data message, and what encloses it.
  std::optional<ByteView> data;
  std::optional<ByteView> edit;
  std::optional<ByteView> transcript;

  std::vector<ByteView> attachment_keys;
};

// Never fails: what cannot be read is of an unknown kind, in an unnamed conversation.
[[nodiscard]] Content read_content(ByteView encoded);

// Whether it is the text `/pqwrap` and nothing else.
[[nodiscard]] bool is_invitation(const Content& content);
// Whether it is a new message of only such text and attachments as a mark can stand beside.
[[nodiscard]] bool can_be_marked(const Content& content);

}  // namespace pqwrap::signal

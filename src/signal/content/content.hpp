// What a Content is, whose conversation it belongs to, and which other messages it changes.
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

// Which conversations a Content says that it belongs to.
enum class Audience : std::uint8_t {
  direct,   // The one with the other end.
  named,    // The one in `Content::conversations`: a group or, in a sync message, an account.
  several,  // Those in `Content::conversations`, such as a story's readers.
  unclear,  // It names none, or does so in a way that we cannot follow.
};

// What a Content does to an earlier message, or to one that has yet to come.
struct Change {
  enum class Type : std::uint8_t { edit, deletion, backfill };

  Type type = Type::deletion;
  // The target's author. Absent: the Content's own sender. Empty: named in a way we cannot follow.
  std::optional<std::string> author;
  std::uint64_t target = 0;  // Its timestamp.
};

// The message that a reaction, a vote, a pin or a quote is about, named as in a Change.
struct Reference {
  std::optional<std::string> author;
  std::uint64_t target = 0;
};

// Views borrow from the encoded Content.
struct Content {
  ByteView encoded;
  bool regular = true;  // Well formed, and read alike by every parser. Else no view below is set.
  Kind kind = Kind::control;
  Audience audience = Audience::direct;
  std::vector<std::string> conversations;  // Service ids and group ids.
  std::string typing_in;                   // A group id. It proves no membership.
  std::string phone_identity;              // One that the sender says is its own.
  bool is_sync = false;
  bool is_receipt = false;
  bool is_typing = false;

  std::uint64_t timestamp = 0;  // Of the data message. With its author, this is its identity.
  std::uint64_t transcript_timestamp = 0;  // An honest transcript repeats it.
  std::vector<Change> changes;
  std::vector<Reference> reacts_to;
  // The conversations that it deletes whole. An empty one is named in a way we cannot follow.
  std::vector<std::string> cleared;
  std::vector<ByteView> attachment_keys;

  // The one data message or story, and what encloses it.
  std::optional<ByteView> data;
  std::optional<ByteView> story;
  std::optional<ByteView> edit;
  std::optional<ByteView> transcript;
};

// Never fails: what cannot be read is of an unknown kind, for an unclear audience.
[[nodiscard]] Content read_content(ByteView encoded);

[[nodiscard]] inline bool is_typing_indicator(const Content& content) {
  return content.is_typing && content.kind == Kind::control;
}
// Whether it is our phone's answer to a request for a message's attachments.
[[nodiscard]] bool is_backfill(const Content& content);
// Whether its data message, new or an edit, says this text and nothing else.
[[nodiscard]] bool says_only(const Content& content, std::string_view text);
// Whether it is a new message of only such text and attachments as a mark can stand beside.
[[nodiscard]] bool can_be_marked(const Content& content);
// Whether a client shows it as a message, or as a new version of one. A reaction is not.
[[nodiscard]] bool is_shown_as_message(const Content& content);
[[nodiscard]] std::vector<Reference> quoted_messages(const Content& content);
// The timestamps of the messages whose delivery it acknowledges.
[[nodiscard]] std::vector<std::uint64_t> delivered_messages(const Content& content);
// What stays the same when a client sends content without a timestamp again. A story's picture is
// uploaded anew each time. It tells too little to confirm a guess at the text.
[[nodiscard]] Bytes outline_of(const Content& content);

}  // namespace pqwrap::signal

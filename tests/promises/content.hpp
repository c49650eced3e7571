// Signal's Content as a client writes and reads it, and the layer's wire format as docs/signal.md
// gives it. It shares no code with the layer, so that one mistake cannot hide on both sides.
#pragma once

#include "addresses.hpp"

namespace pqwrap::promises {

enum class MessageKind : std::uint8_t {
  text,
  attachment,  // With a text.
  reply,       // A text that quotes another.
  reaction,
  edit,
  deletion,
  story,       // A photo with a caption.
  invitation,  // The text `/pqwrap`.
  typing,
  receipt,
  read_sync,  // Tells our other devices that a message was read.
  nothing,
};

// One Content. Strings hold bytes, here and in the rest of the model.
struct Message {
  MessageKind kind = MessageKind::nothing;
  std::uint64_t timestamp = 0;
  std::uint64_t target = 0;  // The timestamp that an edit, a reply or the like is for.
  std::string text;
  std::string quoted;
  std::string attachment_key;
  std::optional<Id> group;
  std::optional<Id> transcript_of;  // The conversation, if it tells our other devices of a send.
  std::optional<Id> signed_pni;     // The sender says that this PNI is its own.
};

[[nodiscard]] bool is_control(MessageKind kind);
// Whether it changes an earlier message.
[[nodiscard]] bool alters(const Message& message);

// Without padding.
[[nodiscard]] std::string encode(const Message& message);
// What a client makes of padded Content. It ignores the layer's fields.
[[nodiscard]] Message decode(std::string_view padded);
[[nodiscard]] std::string pad(std::string content);

// Content as it travels: what any client reads, and the layer's fields beside it.
struct WireContent {
  std::string outside;
  std::string frame;
  std::string card;
  std::string handshake;

  [[nodiscard]] static WireContent parse(std::string_view padded);
  [[nodiscard]] std::string padded() const;
};

// What a frame says of its sender's policy.
enum class StatedPolicy : std::uint8_t { none = 0, require = 1, automatic = 2 };

[[nodiscard]] std::string frame_context(Address from, Address to);
[[nodiscard]] std::string frame_plaintext(StatedPolicy policy, std::uint64_t stamp,
                                          const Message& message);

}  // namespace pqwrap::promises

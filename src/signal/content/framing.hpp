// The layer's own bytes: its fields in Content, and the start of a frame's plaintext.
#pragma once

#include <optional>

#include "contacts/time_spans.hpp"
#include "crypto/secret.hpp"
#include "pqwrap/error.hpp"

namespace pqwrap::signal {

// Content without Signal's padding, which is 0x80 and then zeros.
struct Unpadded {
  ByteView content;
  std::size_t padding = 0;
};

// Input that does not end in padding is all content.
[[nodiscard]] Unpadded unpad(ByteView padded);
// To one byte short of a multiple of 80, as Signal Desktop does.
[[nodiscard]] Bytes pad(Bytes content);
[[nodiscard]] Bytes pad(const Unpadded& original);

// Fields that Signal's clients do not know, and ignore.
struct Additions {
  ByteView frame;
  ByteView card;
  ByteView handshake;  // An empty wrapped message, beside a sealed frame or alone.
};

[[nodiscard]] Bytes with_additions(Bytes content, const Additions& additions);

struct Split {
  Additions additions;        // Of a repeated field, the last.
  std::optional<Bytes> rest;  // The Content without them, if it had any.
};

// Malformed Content has no additions.
[[nodiscard]] Split split_additions(ByteView content);

// The sender's policy for the Content's conversation. A sender that cannot tell the conversation
// says nothing, since a newer receiver may be able to, and would take `automatic` as a lifting.
enum class StatedPolicy : std::uint8_t { unstated = 0, require = 1, automatic = 2 };

// What a frame says beside the Content.
struct FrameHeader {
  StatedPolicy policy = StatedPolicy::unstated;
  std::uint64_t stamp = 0;  // Rises with each frame, so that a delayed one is known as older.

  // Whether its sender let no copy of this Content go outside the layer. Release 1.0 does not say.
  [[nodiscard]] std::optional<bool> kept_inside() const;
};

// The stamp of a frame that is made at `now`, after one that had `last`.
[[nodiscard]] std::uint64_t next_stamp(std::uint64_t last, contacts::Timestamp now,
                                       bool kept_inside);

struct Payload {
  FrameHeader header;
  Unpadded original;
};

[[nodiscard]] crypto::SecretBytes encode_payload(const Payload& payload);
[[nodiscard]] Result<Payload> decode_payload(ByteView plaintext);

}  // namespace pqwrap::signal

// What came out of libsignal, with its frame opened. Nothing here judges it.
#pragma once

#include "messaging/messenger.hpp"
#include "signal/content/framing.hpp"

namespace pqwrap::signal {

// The sender that a wrapped message names.
struct NamedSender {
  contacts::Peer peer;
  bool confirmed = false;  // Its session proves that.
  siblings::Statements statements;
};

struct Frame {
  crypto::SecretBytes plaintext;
  std::optional<NamedSender> sender;  // Absent if sealed.
  std::optional<std::uint64_t> hold;
};

// Its views borrow from the input and from itself.
class Arrival {
 public:
  // A sender key carries no frame, so none is looked for.
  [[nodiscard]] static Arrival by_sender_key(ByteView padded) { return Arrival(padded); }
  [[nodiscard]] static Arrival pairwise(ByteView padded);

  [[nodiscard]] bool is_pairwise() const { return is_pairwise_; }
  // Whether a layer has added a frame, a card or a handshake.
  [[nodiscard]] bool has_additions() const;
  // Opens the frame and the handshake, if it has them. Fails only if the store does.
  [[nodiscard]] Result<> open(messaging::Messenger& messenger, const messaging::SignalSender& from,
                              ByteView context, bool hold);

  // What the frame held if it opened, and otherwise the Content without our fields.
  [[nodiscard]] ByteView content() const;
  // That content, padded, unless it is just the input.
  [[nodiscard]] std::optional<Bytes> restored() const;

  [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
  [[nodiscard]] const FrameHeader& header() const { return payload_.header; }
  // The frame's or, if that names none, the handshake's.
  [[nodiscard]] const std::optional<NamedSender>& named_sender() const {
    return frame_ && frame_->sender ? frame_->sender : handshake_sender_;
  }
  // Why a frame did not open.
  [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }
  [[nodiscard]] ByteView card() const { return split_.additions.card; }

 private:
  explicit Arrival(ByteView padded) : outside_(unpad(padded)) {}

  Unpadded outside_;
  bool is_pairwise_ = false;
  Split split_;
  std::optional<Frame> frame_;
  Payload payload_;
  std::optional<NamedSender> handshake_sender_;
  std::optional<Error> problem_;
};

}  // namespace pqwrap::signal

// What came out of libsignal, with its frame opened. Nothing here judges it.
#pragma once

#include "signal/scope.hpp"

namespace pqwrap::signal {

struct Frame {
  crypto::SecretBytes plaintext;
  std::optional<Fingerprint> sender;  // Absent if sealed.
  bool confirmed = false;
  std::optional<std::uint64_t> hold;
};

// Its views borrow from the input and from itself.
class Arrival {
 public:
  // Content in which no frame is looked for.
  explicit Arrival(ByteView padded) : outside_(unpad(padded)) {}
  // Fails only if the store does.
  [[nodiscard]] static Result<Arrival> open(Transaction& transaction, ByteView padded,
                                            ByteView context, bool hold);

  // What the frame held if it opened, and otherwise the Content without our fields.
  [[nodiscard]] ByteView content() const;
  // That content, padded, unless it is just the input.
  [[nodiscard]] std::optional<Bytes> restored() const;

  [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
  [[nodiscard]] const Statement& statement() const { return payload_.statement; }
  [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }
  [[nodiscard]] ByteView card() const { return split_.additions.card; }

 private:
  Unpadded outside_;
  Split split_;
  std::optional<Frame> frame_;
  Payload payload_;
  std::optional<Error> problem_;  // Why a frame did not open.
};

}  // namespace pqwrap::signal

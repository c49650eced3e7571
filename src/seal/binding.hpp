#pragma once

#include "base/result.hpp"
#include "pqwrap/bytes.hpp"

namespace pqwrap::sealing {

// The caller's context, under the purpose that a one-shot message serves. A stream's entry thus
// never opens as a message, which would give out the stream key as plaintext.
class Binding {
 public:
  [[nodiscard]] static Result<Binding> for_message(ByteView context);
  [[nodiscard]] static Result<Binding> for_entry(std::uint16_t recipients, ByteView context);

  [[nodiscard]] ByteView bytes() const { return bytes_; }

 private:
  [[nodiscard]] static Result<Binding> join(Bytes purpose, ByteView context);
  explicit Binding(Bytes bytes) : bytes_(std::move(bytes)) {}

  Bytes bytes_;
};

// The error for a tag that does not match, which cannot tell these causes apart.
[[nodiscard]] std::unexpected<Error> not_authentic();

}  // namespace pqwrap::sealing

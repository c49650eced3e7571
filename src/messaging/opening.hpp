// Opening a message of any kind.
#pragma once

#include "messaging/messenger.hpp"
#include "seal/stream.hpp"

namespace pqwrap::messaging {

// Needs no transaction.
[[nodiscard]] Result<Opened> open_sealed(const sealing::OwnIdentity& self, ByteView message,
                                         const OpenOptions& options);
// The same, into memory that wipes itself.
[[nodiscard]] Result<Unwrapped> peek_sealed(const sealing::OwnIdentity& self, ByteView message,
                                            const OpenOptions& options);
[[nodiscard]] Result<Unwrapped> open_wrapped(Messenger& messenger, ByteView message,
                                             const OpenOptions& options, KeyUse use);

// A stream whose entry for us has been peeked at.
class OpenStream {
 public:
  // `stream` holds at least the header.
  [[nodiscard]] static Result<OpenStream> begin(Messenger& messenger, ByteView stream,
                                                const OpenOptions& options);

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] Result<> update(ByteView body, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);
  [[nodiscard]] Result<> finish(ByteView body, const Room& room);
  // Gives up the entry's key, if it is a session's.
  [[nodiscard]] Result<std::optional<Ticket>> spend(Messenger& messenger,
                                                    const OpenOptions& options) const;
  [[nodiscard]] bool has_key_to_spend() const { return !wrapped_entry_.empty(); }

 private:
  explicit OpenStream(sealing::Binding binding) : binding_(std::move(binding)) {}
  [[nodiscard]] Result<> try_entry(Messenger& messenger, const sealing::StreamHeader& header,
                                   std::size_t position, const OpenOptions& options);

  sealing::Binding binding_;
  Origin origin_;
  Bytes wrapped_entry_;
  std::optional<sealing::BodyReader> body_;  // The empty wrapped stream has none.
};

// One whole binary message.
[[nodiscard]] Result<Opened> open_any(Messenger& messenger, ByteView message,
                                      const OpenOptions& options);

}  // namespace pqwrap::messaging

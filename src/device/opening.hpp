// Opening a message of any kind.
#pragma once

#include "device/wrapping.hpp"
#include "seal/stream.hpp"

namespace pqwrap::device {

// Needs no transaction.
[[nodiscard]] Result<Opened> open_sealed(const Core& core, ByteView message,
                                         const OpenOptions& options);
[[nodiscard]] Result<Opened> open_wrapped(Transaction& transaction, ByteView message,
                                          const OpenOptions& options, Mode mode);

// A stream whose entry for us has been peeked at.
class OpenStream {
 public:
  // `stream` holds at least the header.
  [[nodiscard]] static Result<OpenStream> begin(Transaction& transaction, ByteView stream,
                                                const OpenOptions& options);

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] Result<> update(ByteView body, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);
  // Gives up the entry's key, if it is a session's.
  [[nodiscard]] Result<std::optional<Ticket>> spend(Transaction& transaction,
                                                    const OpenOptions& options) const;
  [[nodiscard]] bool has_key_to_spend() const { return !wrapped_entry_.empty(); }

 private:
  explicit OpenStream(sealing::Binding binding) : binding_(std::move(binding)) {}
  [[nodiscard]] Result<> try_entry(Transaction& transaction, const sealing::StreamHeader& header,
                                   std::size_t position, const OpenOptions& options);

  sealing::Binding binding_;
  Origin origin_;
  Bytes wrapped_entry_;
  std::optional<sealing::BodyReader> body_;  // The empty wrapped stream has none.
};

// One whole binary message.
[[nodiscard]] Result<Opened> open_any(Transaction& transaction, ByteView message,
                                      const OpenOptions& options);

}  // namespace pqwrap::device

// A stream's header, and the keys that its entries carry: docs/formats.md, "Streams".
#pragma once

#include <functional>

#include "seal/binding.hpp"
#include "seal/body.hpp"
#include "seal/identity.hpp"
#include "wire/type.hpp"

namespace pqwrap::sealing {

// Borrows from the bytes that it was parsed from.
struct StreamHeader {
  // This much of a stream tells the size of its header.
  static constexpr std::size_t start_size = 7;

  [[nodiscard]] static Result<std::size_t> size_of(ByteView stream);
  // `stream` may go on after the header.
  [[nodiscard]] static Result<StreamHeader> parse(ByteView stream);

  [[nodiscard]] Result<Binding> binding(ByteView context) const;
  [[nodiscard]] std::size_t tags_size() const;
  // Takes the plaintext of the entry at `position`.
  [[nodiscard]] Result<BodyReader> body_reader(std::size_t position, ByteView keys) const;

  wire::Type type;
  ByteView bytes;
  std::vector<ByteView> entries;
};

// Seals or wraps `keys` for the recipient at a position.
using MakeEntry = std::function<Result<Bytes>(std::size_t position, ByteView keys, const Binding&)>;

struct StreamStart {
  Bytes header;
  BodyWriter body;
};

[[nodiscard]] Result<StreamStart> start_stream(wire::Type type,
                                               std::span<const Fingerprint> recipients,
                                               ByteView context, const MakeEntry& make_entry);
// The form with empty entries and no body.
[[nodiscard]] Result<Bytes> empty_wrapped_stream(std::size_t recipients, ByteView context,
                                                 const MakeEntry& make_entry);

}  // namespace pqwrap::sealing

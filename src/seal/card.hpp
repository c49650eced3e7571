#pragma once

#include "seal/identity.hpp"

namespace pqwrap::sealing {

using PrekeyId = std::array<std::uint8_t, 8>;

[[nodiscard]] PrekeyId prekey_id(ByteView public_key);

struct Prekey {
  Bytes key;
  Time expires;

  // Checks the key.
  [[nodiscard]] static Result<Prekey> read(wire::Reader& reader, Kem kem);
  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] PrekeyId id() const { return prekey_id(key); }
  [[nodiscard]] bool usable(Time now) const { return now < expires; }

  static auto fields(auto& self) { return std::tie(self.key, self.expires); }
};

struct Card {
  PublicIdentity identity;
  Prekey prekey;

  [[nodiscard]] static Result<Card> parse(ByteView binary);
  [[nodiscard]] Bytes encode() const;
};

}  // namespace pqwrap::sealing

// All that the protocol takes from outside. It has no clock, storage or generator of its own.
#pragma once

#include "seal/card.hpp"

namespace pqwrap::session {

struct Parties {
  const sealing::OwnIdentity& self;
  const sealing::PublicIdentity& peer;
  const crypto::Random& random;

  [[nodiscard]] Kem our_kem() const { return self.identity.kem; }
};

}  // namespace pqwrap::session

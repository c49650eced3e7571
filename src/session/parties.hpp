// All that the protocol takes from outside. It has no clock, storage or generator of its own.
#pragma once

#include "crypto/hedge.hpp"
#include "seal/card.hpp"

namespace pqwrap::session {

struct Parties {
  const sealing::OwnIdentity& self;
  const sealing::PublicIdentity& peer;
  const crypto::Random& random;
  bool hedges_coins = true;

  [[nodiscard]] Kem our_kem() const { return self.identity.kem; }
  // Whoever decapsulates learns the coins, and with those the secret for any other public key. So
  // a generator that repeats itself must not give two keys the same coins.
  [[nodiscard]] crypto::Encapsulation encapsulate(const crypto::PublicKey& key) const {
    return key.encapsulate(hedges_coins ? crypto::hedged_random({key.bytes()}, {}, random)
                                        : random);
  }
};

}  // namespace pqwrap::session

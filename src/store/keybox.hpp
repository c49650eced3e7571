// The store key, as the home keeps it: under a passphrase, or bare.
#pragma once

#include "crypto/aead.hpp"
#include "store/store.hpp"

namespace pqwrap::store {

// In the store each salt gives a key that encrypts once.
inline constexpr crypto::Nonce only_nonce{};

using StoreKey = crypto::Secret<struct StoreRole>;

struct BoxedKey {
  StoreKey key;
  crypto::SecretBytes box;
};

// Both are slow if there is a passphrase.
[[nodiscard]] Result<BoxedKey> new_key(Passphrase passphrase);
[[nodiscard]] Result<BoxedKey> unbox(crypto::SecretBytes box, Passphrase passphrase);

}  // namespace pqwrap::store

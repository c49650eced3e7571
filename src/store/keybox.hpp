// The store key, as the home keeps it: under a passphrase, or bare.
#pragma once

#include "store/store.hpp"

namespace pqwrap::store {

using StoreKey = crypto::Secret<struct StoreRole>;

struct BoxedKey {
  StoreKey key;
  crypto::SecretBytes box;
};

// Both are slow if there is a passphrase.
[[nodiscard]] Result<BoxedKey> new_key(Passphrase passphrase);
[[nodiscard]] Result<BoxedKey> unbox(crypto::SecretBytes box, Passphrase passphrase);

}  // namespace pqwrap::store

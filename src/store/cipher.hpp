// What the store key does: it hides where a record goes, and what it holds.
#pragma once

#include "store/keybox.hpp"
#include "store/slots.hpp"

namespace pqwrap::store {

// A slot's plaintext. `next` is the place of the record that follows it.
struct Entry {
  Place next{};
  crypto::SecretBytes key;
  crypto::SecretBytes value;
};

class Cipher {
 public:
  explicit Cipher(const StoreKey& key);

  [[nodiscard]] Place place_of(Table table, ByteView key);
  // Padded to the size of a slot, which stays `old_size` where that will do.
  [[nodiscard]] Bytes seal(const Place& place, const Entry& entry, std::size_t old_size = 0) const;
  [[nodiscard]] Result<Entry> open(const Place& place, ByteView content) const;

 private:
  using PlaceKey = crypto::Secret<struct PlaceRole>;
  using ContentKey = crypto::Secret<struct ContentRole>;

  crypto::Hmac places_;
  ContentKey content_key_;
};

}  // namespace pqwrap::store

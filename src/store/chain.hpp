// The records of a home, as a chain in the order of their places.
//
// Each record names the next, so that an absence is authenticated like a value. Otherwise one
// flipped bit could make a pinned key or a `require` vanish without an error.
#pragma once

#include "store/cipher.hpp"

namespace pqwrap::store {

// For use within one transaction of the database.
class Chain {
 public:
  Chain(Database& database, const Cipher& cipher) : slots_(database), cipher_(&cipher) {}

  [[nodiscard]] Result<std::optional<crypto::SecretBytes>> get(Table table, ByteView key);
  [[nodiscard]] Result<std::vector<Record>> list(Table table);
  [[nodiscard]] Result<std::vector<Record>> list_all();
  [[nodiscard]] Result<> put(Table table, ByteView key, ByteView value);
  [[nodiscard]] Result<> erase(Table table, ByteView key);
  // Needs no key to what was there before.
  [[nodiscard]] Result<> replace_all(std::span<const Record> records);

 private:
  struct Link {
    Slot slot;
    Entry entry;
  };

  // The record at `place`, or else the one that proves that there is none.
  [[nodiscard]] Result<Link> covering(const Place& place);
  [[nodiscard]] Result<Link> open(Slot slot) const;
  [[nodiscard]] Result<> save(const Link& link);
  [[nodiscard]] Result<std::vector<Record>> between(const Place& after, const Place& before);

  Slots slots_;
  const Cipher* cipher_;
};

}  // namespace pqwrap::store

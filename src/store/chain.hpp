// The records of a home, as a chain in the order of their places.
//
// Each record names the next, so that an absence is authenticated like a value. Otherwise one
// flipped bit could make a pinned key or a `require` vanish without an error.
#pragma once

#include <map>

#include "store/cipher.hpp"

namespace pqwrap::store {

// For use within transactions of the database. It remembers the records that it has lately read, so
// it must be told to forget() whenever the database changes in any other way than through it.
class Chain {
 public:
  Chain(Database& database, const StoreKey& key) : slots_(database), cipher_(key) {}

  // The view is good until the next call.
  [[nodiscard]] Result<std::optional<ByteView>> get(Table table, ByteView key);
  [[nodiscard]] Result<std::vector<Record>> list(Table table);
  [[nodiscard]] Result<std::vector<Record>> list_all();
  [[nodiscard]] Result<> put(Table table, ByteView key, ByteView value);
  [[nodiscard]] Result<> erase(Table table, ByteView key);
  // Needs no key to what was there before.
  [[nodiscard]] Result<> replace_all(std::span<const Record> records);
  void forget() { known_.clear(); }

 private:
  struct Node {
    Slot slot;
    Entry entry;
  };

  // The record at `place`, or else the one that proves that there is none.
  [[nodiscard]] Result<Node> read_covering(const Place& place);
  // The same, remembered. It is good until the next call.
  [[nodiscard]] Result<Node*> covering(const Place& place);
  [[nodiscard]] Result<Node> open(Slot slot) const;
  // `node` must not be used afterwards.
  [[nodiscard]] Result<> save(const Node& node);
  [[nodiscard]] Result<std::vector<Record>> between(const Place& after, const Place& before);

  Slots slots_;
  Cipher cipher_;
  std::map<Place, Node> known_;
};

}  // namespace pqwrap::store

// Rows that never move.
//
// When SQLite rebalances a table it leaves copies of the rows that it moved in unused parts of
// pages, where `secure_delete` never looks. So a row here is only ever appended, or overwritten at
// the same size. One that is no longer needed is filled with zeros and used again.
#pragma once

#include <array>

#include "store/database.hpp"

namespace pqwrap::store {

// What a slot is found by: a table's number, then a keyed hash of a record's key.
using Place = std::array<std::uint8_t, 17>;

// As read from the file: nothing in it is authenticated.
struct Slot {
  std::int64_t row = 0;
  Place place{};
  Bytes content;
};

class Slots {
 public:
  explicit Slots(Database& database) : database_(&database) {}

  // The least size of slot that holds `size` bytes. There are few, so that vacant ones fit again.
  [[nodiscard]] static std::size_t size_for(std::size_t size);

  // The nearest slot in use. If there is none, the home is damaged.
  [[nodiscard]] Result<Slot> at_or_before(const Place& place);
  [[nodiscard]] Result<Slot> before(const Place& place);

  [[nodiscard]] Result<> occupy(const Place& place, ByteView content);
  // `content` is as long as what it replaces.
  [[nodiscard]] Result<> overwrite(const Slot& slot, ByteView content);
  [[nodiscard]] Result<> vacate(const Slot& slot);
  [[nodiscard]] Result<> clear();

 private:
  [[nodiscard]] Result<Slot> nearest(const char* sql, const Place& place);
  [[nodiscard]] Result<std::optional<std::int64_t>> vacant_row(std::size_t size);

  Database* database_;
};

}  // namespace pqwrap::store

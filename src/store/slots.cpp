#include "store/slots.hpp"

#include <algorithm>
#include <bit>

#include "store/errors.hpp"
#include "wire/writer.hpp"

namespace pqwrap::store {
namespace {

constexpr std::size_t smallest_slot = 128;

// A vacant slot is found by its size.
Place vacancy(std::size_t size) {
  Place place{};
  std::ranges::copy(wire::big_endian(std::uint64_t{size}), place.begin());
  return place;
}

}  // namespace

// 128, 192, 256, 384, 512 and so on.
std::size_t Slots::size_for(std::size_t size) {
  if (size <= smallest_slot) return smallest_slot;
  const std::size_t power = std::bit_ceil(size);
  const std::size_t between = power / 4 * 3;
  return size <= between ? between : power;
}

Result<Slot> Slots::at_or_before(const Place& place) {
  return nearest(
      "SELECT id, place, content FROM slots WHERE used = 1 AND place <= ? ORDER BY place DESC",
      place);
}

Result<Slot> Slots::before(const Place& place) {
  return nearest(
      "SELECT id, place, content FROM slots WHERE used = 1 AND place < ? ORDER BY place DESC",
      place);
}

Result<Slot> Slots::nearest(const char* sql, const Place& place) {
  const std::optional<Row> row = TRY(database_->first_row(sql, {place}));
  if (!row || row->blob(1).size() != place.size()) return damaged("a record is missing");
  const ByteView content = row->blob(2);
  Slot slot{.row = row->integer(0), .content = Bytes(content.begin(), content.end())};
  std::ranges::copy(row->blob(1), slot.place.begin());
  return slot;
}

Result<std::optional<std::int64_t>> Slots::vacant_row(std::size_t size) {
  const Place wanted = vacancy(size);
  const std::optional<Row> row = TRY(
      database_->first_row("SELECT id, content FROM slots WHERE used = 0 AND place = ?", {wanted}));
  if (!row) return std::nullopt;
  if (!std::ranges::equal(row->blob(1), Bytes(size))) return damaged("a vacant slot is not empty");
  return row->integer(0);
}

Result<> Slots::occupy(const Place& place, ByteView content) {
  if (const std::optional<std::int64_t> row = TRY(vacant_row(content.size()))) {
    return database_->run("UPDATE slots SET used = 1, place = ?, content = ? WHERE id = ?",
                          {place, content, *row});
  }
  return database_->run("INSERT INTO slots (used, place, content) VALUES (1, ?, ?)",
                        {place, content});
}

Result<> Slots::overwrite(const Slot& slot, ByteView content) {
  return database_->run("UPDATE slots SET content = ? WHERE id = ?", {content, slot.row});
}

Result<> Slots::vacate(const Slot& slot) {
  const std::size_t size = slot.content.size();
  return database_->run("UPDATE slots SET used = 0, place = ?, content = ? WHERE id = ?",
                        {vacancy(size), Bytes(size), slot.row});
}

// Frees whole pages, which `secure_delete` does fill with zeros.
Result<> Slots::clear() { return database_->run("DELETE FROM slots"); }

}  // namespace pqwrap::store

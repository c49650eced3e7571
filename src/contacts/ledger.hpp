// What has travelled outside `require`, and what has travelled inside it.
//
// Signal's clients send an attachment's key again when they reuse the upload, and a story again
// when they are asked to. Neither may cross that line. The ledger holds only hashes.
#pragma once

#include "base/calendar.hpp"
#include "store/records.hpp"

namespace pqwrap::contacts {

enum class Side : std::uint8_t { outside = 0, inside = 1 };

// Who made an entry. Each has its own allowance, so that strangers push out only their like.
enum class EntrySource : std::uint8_t { ourselves = 0, contact = 1, stranger = 2 };

[[nodiscard]] constexpr bool is_known(Side side) { return side <= Side::inside; }
[[nodiscard]] constexpr bool is_known(EntrySource source) {
  return source <= EntrySource::stranger;
}

class Ledger {
 public:
  using Id = std::array<std::uint8_t, 16>;

  Ledger(store::Records records, const Dates& dates) : records_(records), dates_(dates) {}

  // `kind` keeps different sorts of things apart.
  [[nodiscard]] static Id id_of(std::string_view kind, ByteView thing);

  [[nodiscard]] Result<bool> has(const Id& id, Side side) const;
  [[nodiscard]] Result<> note(const Id& id, Side side, EntrySource source);

 private:
  struct Entry;
  // The oldest first.
  using Page = std::vector<Entry>;

  [[nodiscard]] Result<Page> load_page(const Id& id) const;

  store::Records records_;
  Dates dates_;
};

}  // namespace pqwrap::contacts

#include "store/chain.hpp"

#include "store/errors.hpp"

namespace pqwrap::store {
namespace {

constexpr Place filled(std::uint8_t table, std::uint8_t rest) {
  Place place{};
  place.fill(rest);
  place.front() = table;
  return place;
}

// The chain starts with an empty record at `head`, and its last record names `end`.
constexpr Place head = filled(0x00, 0x00);
constexpr Place end = filled(0xff, 0xff);

// A message reads about ten records.
constexpr std::size_t remembered_links = 256;

std::unexpected<Error> broken() { return damaged("a record is missing"); }

}  // namespace

Result<Chain::Link> Chain::open(Slot slot) const {
  Entry entry = TRY(cipher_.open(slot.place, slot.content));
  return Link{.slot = std::move(slot), .entry = std::move(entry)};
}

Result<Chain::Link> Chain::read_covering(const Place& place) {
  Link link = TRY(open(TRY(slots_.at_or_before(place))));
  if (place < link.slot.place || link.entry.next <= place) return broken();
  return link;
}

Result<Chain::Link*> Chain::covering(const Place& place) {
  if (const auto after = known_.upper_bound(place); after != known_.begin()) {
    Link& known = std::prev(after)->second;
    if (place < known.entry.next) return &known;
  }
  Link link = TRY(read_covering(place));
  if (known_.size() >= remembered_links) forget();
  Link& known = known_[link.slot.place];
  known = std::move(link);
  return &known;
}

Result<> Chain::save(const Link& link) {
  const Bytes content = cipher_.seal(link.slot.place, link.entry, link.slot.content.size());
  if (content.size() == link.slot.content.size()) return slots_.overwrite(link.slot, content);
  TRY(slots_.vacate(link.slot));
  const Place place = link.slot.place;
  known_.erase(place);  // It moves to another row.
  return slots_.occupy(place, content);
}

Result<std::optional<ByteView>> Chain::get(Table table, ByteView key) {
  const Place place = cipher_.place_of(table, key);
  const Link& link = *TRY(covering(place));
  if (link.slot.place != place) return std::nullopt;
  return link.entry.value;
}

Result<std::vector<Record>> Chain::between(const Place& after, const Place& before) {
  std::vector<Record> records;
  Place place = TRY(read_covering(after)).entry.next;
  while (place < before) {
    Link link = TRY(read_covering(place));
    if (link.slot.place != place) return broken();
    records.push_back({.table = Table{place.front()},
                       .key = std::move(link.entry.key),
                       .value = std::move(link.entry.value)});
    place = link.entry.next;
  }
  return records;
}

Result<std::vector<Record>> Chain::list(Table table) {
  const std::uint8_t number = std::to_underlying(table);
  return between(filled(number, 0x00), filled(number, 0xff));
}

Result<std::vector<Record>> Chain::list_all() { return between(head, end); }

Result<> Chain::put(Table table, ByteView key, ByteView value) {
  const Place place = cipher_.place_of(table, key);
  Link& link = *TRY(covering(place));
  if (link.slot.place == place) {
    if (crypto::equal(link.entry.value, value)) return {};
    link.entry.value = crypto::secret_copy(value);
    return save(link);
  }
  const Entry added{.next = std::exchange(link.entry.next, place),
                    .key = crypto::secret_copy(key),
                    .value = crypto::secret_copy(value)};
  TRY(save(link));
  return slots_.occupy(place, cipher_.seal(place, added));
}

Result<> Chain::erase(Table table, ByteView key) {
  const Place place = cipher_.place_of(table, key);
  if (TRY(covering(place))->slot.place != place) return {};
  const Link link = std::move(known_.extract(place).mapped());
  Link previous = TRY(open(TRY(slots_.before(place))));
  known_.erase(previous.slot.place);
  if (previous.entry.next != place) return broken();
  previous.entry.next = link.entry.next;
  TRY(save(previous));
  return slots_.vacate(link.slot);
}

Result<> Chain::replace_all(std::span<const Record> records) {
  std::map<Place, const Record*, std::greater<>> last_first;
  for (const Record& record : records) {
    last_first[cipher_.place_of(record.table, record.key)] = &record;
  }
  forget();
  TRY(slots_.clear());
  Place next = end;
  for (const auto& [place, record] : last_first) {
    const Entry entry{.next = next, .key = record->key, .value = record->value};
    TRY(slots_.occupy(place, cipher_.seal(place, entry)));
    next = place;
  }
  return slots_.occupy(head, cipher_.seal(head, {.next = next}));
}

}  // namespace pqwrap::store

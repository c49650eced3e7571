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

Result<Chain::Node> Chain::open(Slot slot) const {
  Entry entry = TRY(cipher_.open(slot.place, slot.content));
  return Node{.slot = std::move(slot), .entry = std::move(entry)};
}

Result<Chain::Node> Chain::read_covering(const Place& place) {
  Node node = TRY(open(TRY(slots_.at_or_before(place))));
  if (place < node.slot.place || node.entry.next <= place) return broken();
  return node;
}

Result<Chain::Node*> Chain::covering(const Place& place) {
  if (const auto after = known_.upper_bound(place); after != known_.begin()) {
    Node& known = std::prev(after)->second;
    if (place < known.entry.next) return &known;
  }
  Node node = TRY(read_covering(place));
  if (known_.size() >= remembered_links) forget();
  Node& known = known_[node.slot.place];
  known = std::move(node);
  return &known;
}

Result<> Chain::save(const Node& node) {
  const Bytes content = cipher_.seal(node.slot.place, node.entry, node.slot.content.size());
  if (content.size() == node.slot.content.size()) return slots_.overwrite(node.slot, content);
  TRY(slots_.vacate(node.slot));
  const Place place = node.slot.place;
  known_.erase(place);  // It moves to another row.
  return slots_.occupy(place, content);
}

Result<std::optional<ByteView>> Chain::get(Table table, ByteView key) {
  const Place place = cipher_.place_of(table, key);
  const Node& node = *TRY(covering(place));
  if (node.slot.place != place) return std::nullopt;
  return node.entry.value;
}

Result<std::vector<Record>> Chain::between(const Place& after, const Place& before) {
  std::vector<Record> records;
  Place place = TRY(read_covering(after)).entry.next;
  while (place < before) {
    Node node = TRY(read_covering(place));
    if (node.slot.place != place) return broken();
    records.push_back({.table = Table{place.front()},
                       .key = std::move(node.entry.key),
                       .value = std::move(node.entry.value)});
    place = node.entry.next;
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
  Node& node = *TRY(covering(place));
  if (node.slot.place == place) {
    if (crypto::equal(node.entry.value, value)) return {};
    node.entry.value = crypto::secret_copy(value);
    return save(node);
  }
  const Entry added{.next = std::exchange(node.entry.next, place),
                    .key = crypto::secret_copy(key),
                    .value = crypto::secret_copy(value)};
  TRY(save(node));
  return slots_.occupy(place, cipher_.seal(place, added));
}

Result<> Chain::erase(Table table, ByteView key) {
  const Place place = cipher_.place_of(table, key);
  if (TRY(covering(place))->slot.place != place) return {};
  const Node node = std::move(known_.extract(place).mapped());
  Node previous = TRY(open(TRY(slots_.before(place))));
  known_.erase(previous.slot.place);
  if (previous.entry.next != place) return broken();
  previous.entry.next = node.entry.next;
  TRY(save(previous));
  return slots_.vacate(node.slot);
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

#include "contacts/ledger.hpp"

#include "contacts/limits.hpp"
#include "crypto/hash.hpp"

namespace pqwrap::contacts {
namespace {

std::array<std::uint8_t, 2> page_of(const Ledger::Id& id) {
  return {id[0], static_cast<std::uint8_t>(id[1] & 0x0FU)};
}

}  // namespace

struct Ledger::Entry {
  Id id{};
  Side side = Side::outside;
  EntrySource source = EntrySource::ourselves;
  Time expires;

  static auto fields(auto& self) { return std::tie(self.id, self.side, self.source, self.expires); }
};

Ledger::Id Ledger::id_of(std::string_view kind, ByteView thing) {
  return crypto::prefix<16>(crypto::sha256({bytes_of(kind), thing}));
}

Result<Ledger::Page> Ledger::load_page(const Id& id) const {
  Page page = TRY(records_.find_or_default<Page>(store::Table::ledger, page_of(id)));
  // One that was noted under a wrong clock counts from today.
  for (Entry& entry : page) {
    entry.expires = std::min(entry.expires, dates_.start_of() + limits::ledger_life);
  }
  std::erase_if(page, [&](const Entry& entry) { return dates_.has_passed(entry.expires); });
  return page;
}

Result<bool> Ledger::has(const Id& id, Side side) const {
  return std::ranges::any_of(
      TRY(load_page(id)), [&](const Entry& entry) { return entry.id == id && entry.side == side; });
}

Result<> Ledger::note(const Id& id, Side side, EntrySource source) {
  Page page = TRY(load_page(id));
  const auto competes = [&](const Entry& entry) {
    return entry.source == source && entry.side == side;
  };
  std::erase_if(page, [&](const Entry& entry) { return entry.id == id && competes(entry); });
  if (source != EntrySource::ourselves &&
      std::cmp_greater_equal(std::ranges::count_if(page, competes), limits::ledger_page_incoming)) {
    page.erase(std::ranges::find_if(page, competes));
  }
  page.push_back({.id = id,
                  .side = side,
                  .source = source,
                  .expires = dates_.start_of() + limits::ledger_life});
  return records_.put(store::Table::ledger, page_of(id), page);
}

}  // namespace pqwrap::contacts

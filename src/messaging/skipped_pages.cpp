#include "messaging/skipped_pages.hpp"

#include <ranges>

namespace pqwrap::messaging {
namespace {

using session::SessionId;
using session::SkippedKey;
using store::Table;

// A page starts at about one key in 64. That depends on the key's own position, so taking a key out
// changes no other page. An epoch's check is as good as random.
bool shares_page(const SkippedKey& /*before*/, const SkippedKey& key) {
  constexpr std::uint32_t usual_size = 64;
  return (key.position.counter + key.position.epoch.check.front()) % usual_size != 0;
}

}  // namespace

SkippedPages::Page SkippedPages::Page::of(const SessionId& session, Keys keys) {
  Page page{.session = session,
            .first = keys.front().position,
            .last = keys.back().position,
            .count = keys.size()};
  for (const SkippedKey& key : keys) {
    page.sum_of_dates += static_cast<std::uint64_t>(key.since.time_since_epoch().count());
  }
  return page;
}

Bytes SkippedPages::Page::key(const contacts::PeerId& peer) const {
  Bytes bytes;
  wire::Writer(bytes).bytes(peer).bytes(wire::encode_record(*this));
  return bytes;
}

Result<> SkippedPages::read(store::Records records, const contacts::PeerId& peer,
                            session::Link& link) {
  if (std::exchange(is_read_, true)) return {};
  for (Page& page : pages_) {
    auto keys = TRY(records.get<std::vector<SkippedKey>>(Table::skipped, page.key(peer)));
    if (keys.empty()) return store::Records::missing();
    page = Page::of(page.session, keys);
    for (auto [id, skipped] : link.skipped_keys()) {
      if (id == page.session) std::ranges::move(keys, std::back_inserter(skipped));
    }
  }
  return {};
}

Result<> SkippedPages::write(store::Records records, const contacts::PeerId& peer,
                             session::Link& link, store::Loss loss) {
  std::vector<Page> pages;
  for (const auto [id, skipped] : link.skipped_keys()) {
    for (const Keys keys : skipped | std::views::chunk_by(shares_page)) {
      const Page& page = pages.emplace_back(Page::of(id, keys));
      if (std::ranges::contains(pages_, page)) continue;
      crypto::SecretBytes encoded;
      wire::RecordWriter writer(encoded);
      writer.varint(keys.size());
      for (const SkippedKey& key : keys) wire::write_field(writer, key);
      TRY(records.raw().put(Table::skipped, page.key(peer), encoded, loss));
    }
  }
  for (const Page& old : pages_) {
    const auto takes_its_place = [&](const Page& page) {
      return Page::fields(page) == Page::fields(old);
    };
    if (std::ranges::none_of(pages, takes_its_place)) {
      TRY(records.erase(Table::skipped, old.key(peer), loss));
    }
  }
  pages_ = std::move(pages);
  return {};
}

WithoutSkippedKeys::WithoutSkippedKeys(session::Link& link) {
  for (auto [id, skipped] : link.skipped_keys()) {
    if (!skipped.empty()) taken_.emplace_back(&skipped, std::exchange(skipped, {}));
  }
}

WithoutSkippedKeys::~WithoutSkippedKeys() {
  for (auto& [place, keys] : taken_) *place = std::move(keys);
}

}  // namespace pqwrap::messaging

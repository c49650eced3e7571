#include "messaging/sessions.hpp"

namespace pqwrap::messaging {
namespace {

using store::Table;

constexpr std::size_t block_size = 32;
constexpr std::uint64_t ring_size = limits::opened_digests / block_size;

auto digest_of(ByteView message) { return crypto::prefix<16>(crypto::sha256({message})); }

Bytes block_key(const PeerId& peer, std::uint64_t block) {
  Bytes key;
  wire::Writer(key).bytes(peer).varint(block % ring_size);
  return key;
}

}  // namespace

Result<StoredLink> Sessions::load(const PeerId& peer) const {
  auto stored = TRY(records_.borrow<StoredLink>(Table::links, peer)).value_or(StoredLink());
  TRY(stored.skipped_.read(records_, peer, stored.link));
  stored.peer_ = peer;
  stored.indexed_ = stored.link.ids();
  stored.indexed_date_ = stored.link.oldest();
  return stored;
}

Result<> Sessions::save(StoredLink stored, store::Loss loss) {
  const PeerId peer = stored.peer_;
  stored.link.age(dates_);
  TRY(index(stored, stored.link.ids()));
  TRY(index_date(stored, stored.link.oldest()));
  TRY(stored.skipped_.write(records_, peer, stored.link, loss));
  {
    const WithoutSkippedKeys stored_apart(stored.link);
    TRY(records_.put(Table::links, peer, stored, loss));
  }
  return records_.give_back(Table::links, peer, std::move(stored));
}

Result<> Sessions::age(const PeerId& peer) {
  StoredLink stored = TRY(load(peer));
  TRY(index_date(stored, std::nullopt));  // A migrated link has no entry yet.
  return save(std::move(stored));
}

Result<> Sessions::age_all() {
  for (const store::Record& record : TRY(records_.raw().list(Table::link_dates))) {
    TRY(age(TRY(wire::decode_record<PeerId>(record.key))));
  }
  return {};
}

Result<> Sessions::age_due() {
  for (const store::Record& record : TRY(records_.raw().list(Table::link_dates))) {
    const Time oldest = TRY(wire::decode_record<Time>(record.value));
    if (dates_.start_of(oldest) != oldest || dates_.has_passed(oldest + limits::old_key_life)) {
      TRY(age(TRY(wire::decode_record<PeerId>(record.key))));
    }
  }
  return {};
}

Result<std::optional<PeerId>> Sessions::peer_of(const session::SessionId& session) const {
  return records_.find<PeerId>(Table::session_ids, session);
}

Result<bool> Sessions::has_opened(const StoredLink& stored, ByteView message) const {
  const StoredLink::MessageDigest digest = digest_of(message);
  return std::ranges::contains(stored.recent_digests_, digest) ||
         std::ranges::contains(TRY(digests_of(stored)), digest);
}

Result<> Sessions::note_opened(StoredLink& stored, ByteView message) {
  return add_digest(stored, digest_of(message));
}

Result<> Sessions::forget(const PeerId& peer) {
  StoredLink stored = TRY(load(peer));
  TRY(index(stored, {}));
  stored.link.end_all();
  TRY(stored.skipped_.write(records_, peer, stored.link, store::Loss::harmful));
  TRY(index_date(stored, std::nullopt));
  for (std::uint64_t block = 0; block < std::min(stored.full_blocks_, ring_size); ++block) {
    TRY(records_.erase(Table::digests, block_key(peer, block)));
  }
  return records_.erase(Table::links, peer);
}

Result<> Sessions::merge(const PeerId& from, const PeerId& into) {
  StoredLink source = TRY(load(from));
  StoredLink target = TRY(load(into));
  for (const auto& digest : TRY(digests_of(source))) TRY(add_digest(target, digest));
  TRY(forget(from));
  target.link.absorb(std::move(source.link));
  target.last_message = std::max(target.last_message, source.last_message);
  return save(std::move(target));
}

Result<StoredLink::Block> Sessions::digests_of(const StoredLink& stored) const {
  StoredLink::Block all;
  const std::uint64_t end = stored.full_blocks_;
  for (std::uint64_t block = end - std::min(end, ring_size); block < end; ++block) {
    std::ranges::copy(
        TRY(records_.get<StoredLink::Block>(Table::digests, block_key(stored.peer_, block))),
        std::back_inserter(all));
  }
  std::ranges::copy(stored.recent_digests_, std::back_inserter(all));
  return all;
}

Result<> Sessions::add_digest(StoredLink& stored, const StoredLink::MessageDigest& digest) {
  stored.recent_digests_.push_back(digest);
  if (stored.recent_digests_.size() < block_size) return {};
  // It is written with the link, whose own change says whether the two may be lost.
  return records_.put(Table::digests, block_key(stored.peer_, stored.full_blocks_++),
                      std::exchange(stored.recent_digests_, {}), store::Loss::harmless);
}

Result<> Sessions::index(StoredLink& stored, std::vector<session::SessionId> ids) {
  for (const session::SessionId& id : stored.indexed_) {
    if (!std::ranges::contains(ids, id)) TRY(records_.erase(Table::session_ids, id));
  }
  for (const session::SessionId& id : ids) {
    if (!std::ranges::contains(stored.indexed_, id))
      TRY(records_.put(Table::session_ids, id, stored.peer_));
  }
  stored.indexed_ = std::move(ids);
  return {};
}

Result<> Sessions::index_date(StoredLink& stored, std::optional<Time> oldest) {
  if (std::exchange(stored.indexed_date_, oldest) == oldest) return {};
  return oldest ? records_.put(Table::link_dates, stored.peer_, *oldest)
                : records_.erase(Table::link_dates, stored.peer_);
}

}  // namespace pqwrap::messaging

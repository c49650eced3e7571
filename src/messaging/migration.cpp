#include "messaging/migration.hpp"

namespace pqwrap::messaging {
namespace {

using store::Table;

// What release 1.0 stored.
namespace schema_1 {

struct SkippedKey {
  session::Position position;
  session::MessageKey key;

  static auto fields(auto& self) { return std::tie(self.position, self.key); }
};

struct Session {
  session::Session kept;  // All but its inbox and its ages.
  std::optional<session::Chain> current;
  std::optional<session::Chain> upcoming;
  std::vector<SkippedKey> skipped;

  static auto fields(auto& self) {
    auto& kept = self.kept;
    return std::tie(kept.id, kept.role, kept.rank, kept.stage, kept.first_content_allowed,
                    kept.link_key, kept.rider_backoff, kept.ratchet, self.current, self.upcoming,
                    self.skipped, kept.announcements);
  }
};

struct Link {
  std::vector<Session> sessions;
  std::vector<session::SessionId> ended;
  bool repair = false;
  std::optional<Time> last_message;
  std::vector<std::array<std::uint8_t, 16>> recent_digests;
  std::uint64_t full_blocks = 0;

  static auto fields(auto& self) {
    return std::tie(self.sessions, self.ended, self.repair, self.last_message, self.recent_digests,
                    self.full_blocks);
  }
};

}  // namespace schema_1

session::Session convert(schema_1::Session old) {
  std::vector<session::SkippedKey> skipped;
  skipped.reserve(old.skipped.size());
  for (auto& [position, key] : old.skipped) {
    skipped.push_back({.position = position, .key = std::move(key)});
  }
  session::Session& kept = old.kept;
  session::Inbox::fields(kept.inbox) =
      std::tuple(std::move(old.current), std::move(old.upcoming), std::move(skipped));
  // A2. An initiator learns it from the peer's next frame.
  kept.ages.peer_confirmed = kept.role == session::Role::responder && kept.is<session::Confirmed>();
  return std::move(kept);
}

StoredLink convert(schema_1::Link old) {
  std::vector<session::Session> sessions;
  sessions.reserve(old.sessions.size());
  for (schema_1::Session& one : old.sessions) sessions.push_back(convert(std::move(one)));
  session::Link link;
  session::Link::fields(link) = std::tuple(std::move(sessions), std::move(old.ended), old.repair);
  StoredLink stored;
  StoredLink::fields(stored) =
      std::tuple(std::move(link), old.last_message, siblings::Telling(),
                 std::move(old.recent_digests), old.full_blocks, SkippedPages());
  return stored;
}

}  // namespace

Result<Time> last_use_in_schema_1(store::Records records) {
  Time last_use;
  for (const schema_1::Link& old : TRY(records.list<schema_1::Link>(Table::links))) {
    last_use = std::max(last_use, old.last_message.value_or(Time()));
  }
  return last_use;
}

Result<> migrate_from_schema_1(store::Records records, Sessions& sessions) {
  for (const store::Record& record : TRY(records.raw().list(Table::links))) {
    const auto peer = TRY(wire::decode_record<PeerId>(record.key));
    auto old = TRY(wire::decode_record<schema_1::Link>(record.value));
    TRY(records.put(Table::links, peer, convert(std::move(old))));
    TRY(sessions.age(peer));
  }
  return {};
}

}  // namespace pqwrap::messaging

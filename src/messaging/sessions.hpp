// The stored sessions with each peer.
#pragma once

#include "contacts/directory.hpp"
#include "messaging/skipped_pages.hpp"
#include "session/link.hpp"
#include "siblings/statements.hpp"

namespace pqwrap::messaging {

using contacts::Peer;
using contacts::PeerId;

// A session::Link as it is stored. Most messages write this record and no other.
class StoredLink {
 public:
  session::Link link;
  std::optional<Time> last_message;
  siblings::Telling telling;

  static auto fields(auto& self) {
    return std::tie(self.link, self.last_message, self.telling, self.recent_digests_,
                    self.full_blocks_, self.skipped_);
  }

 private:
  friend class Sessions;
  using MessageDigest = std::array<std::uint8_t, 16>;
  using Block = std::vector<MessageDigest>;

  // Digests of opened messages gather here, and move out a block at a time into a ring of records.
  Block recent_digests_;
  std::uint64_t full_blocks_ = 0;
  SkippedPages skipped_;

  PeerId peer_{};
  std::vector<session::SessionId> indexed_;
  std::optional<Time> indexed_date_;
};

// The links within one transaction, and the indexes that find them by a session's id and by age.
class Sessions final : public contacts::SessionKeeper {
 public:
  Sessions(store::Records records, const Dates& dates) : records_(records), dates_(dates) {}

  // An empty one if there is none yet.
  [[nodiscard]] Result<StoredLink> load(const PeerId& peer) const;
  // Ages the link first.
  [[nodiscard]] Result<> save(StoredLink stored, store::Loss loss = store::Loss::harmful);
  // A1 and A2 for a link that is not in use, and for every one that has something to date or
  // delete.
  [[nodiscard]] Result<> age(const PeerId& peer);
  [[nodiscard]] Result<> age_due();
  // The same for all that hold old keys, since a wrong clock may have dated any but the oldest.
  [[nodiscard]] Result<> age_all();
  // The peer that we have, or lately had, this session with.
  [[nodiscard]] Result<std::optional<PeerId>> peer_of(const session::SessionId& session) const;

  [[nodiscard]] Result<bool> has_opened(const StoredLink& stored, ByteView message) const;
  [[nodiscard]] Result<> note_opened(StoredLink& stored, ByteView message);

  [[nodiscard]] Result<> forget(const PeerId& peer) override;
  [[nodiscard]] Result<> merge(const PeerId& from, const PeerId& into) override;

 private:
  // The oldest first.
  [[nodiscard]] Result<StoredLink::Block> digests_of(const StoredLink& stored) const;
  [[nodiscard]] Result<> add_digest(StoredLink& stored, const StoredLink::MessageDigest& digest);
  [[nodiscard]] Result<> index(StoredLink& stored, std::vector<session::SessionId> ids);
  [[nodiscard]] Result<> index_date(StoredLink& stored, std::optional<Time> oldest);

  store::Records records_;
  Dates dates_;
};

}  // namespace pqwrap::messaging

// The stored side of a session::Link. Most messages write this record and no other.
#pragma once

#include "device/records.hpp"
#include "device/transaction.hpp"
#include "session/link.hpp"

namespace pqwrap::device {

class Conversation {
 public:
  // An empty one if there is none yet.
  [[nodiscard]] static Result<Conversation> load(const Transaction& transaction,
                                                 const Fingerprint& peer);
  [[nodiscard]] static Result<std::optional<Fingerprint>> peer_of(
      const Transaction& transaction, const session::SessionId& session);

  [[nodiscard]] Result<> save(Transaction& transaction);
  [[nodiscard]] Result<> erase(Transaction& transaction);

  [[nodiscard]] Result<bool> has_opened(const Transaction& transaction, ByteView message) const;
  [[nodiscard]] Result<> note_opened(Transaction& transaction, ByteView message);

  session::Link link;
  std::optional<Time> last_message;

  static auto fields(auto& self) {
    return std::tie(self.link, self.last_message, self.recent_digests_, self.full_blocks_);
  }

 private:
  using MessageDigest = std::array<std::uint8_t, 16>;
  using Block = std::vector<MessageDigest>;

  [[nodiscard]] Bytes block_key(std::uint64_t block) const;
  [[nodiscard]] std::uint64_t stored_blocks() const;
  [[nodiscard]] Result<> index(Transaction& transaction, std::vector<session::SessionId> ids);

  // Digests gather here, and move out a block at a time into a ring of records.
  Block recent_digests_;
  std::uint64_t full_blocks_ = 0;

  Fingerprint peer_{};
  std::vector<session::SessionId> indexed_;
};

}  // namespace pqwrap::device

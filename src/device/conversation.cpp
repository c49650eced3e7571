#include "device/conversation.hpp"

namespace pqwrap::device {
namespace {

constexpr std::size_t block_size = 32;
constexpr std::uint64_t ring_size = limits::opened_digests / block_size;

auto digest_of(ByteView message) { return crypto::prefix<16>(crypto::sha256({message})); }

}  // namespace

Result<Conversation> Conversation::load(const Transaction& transaction, const Fingerprint& peer) {
  auto conversation = TRY(transaction.find_or_default<Conversation>(Table::conversations, peer));
  conversation.peer_ = peer;
  conversation.indexed_ = conversation.link.ids();
  return conversation;
}

Result<std::optional<Fingerprint>> Conversation::peer_of(const Transaction& transaction,
                                                         const session::SessionId& session) {
  return transaction.find<Fingerprint>(Table::session_ids, session);
}

Result<> Conversation::save(Transaction& transaction) {
  TRY(index(transaction, link.ids()));
  return transaction.put(Table::conversations, peer_, *this);
}

Result<> Conversation::erase(Transaction& transaction) {
  TRY(index(transaction, {}));
  for (std::uint64_t block = 0; block < stored_blocks(); ++block) {
    TRY(transaction.erase(Table::digests, block_key(block)));
  }
  return transaction.erase(Table::conversations, peer_);
}

Result<bool> Conversation::has_opened(const Transaction& transaction, ByteView message) const {
  const MessageDigest digest = digest_of(message);
  if (std::ranges::contains(recent_digests_, digest)) return true;
  for (std::uint64_t block = 0; block < stored_blocks(); ++block) {
    const Block digests = TRY(transaction.get<Block>(Table::digests, block_key(block)));
    if (std::ranges::contains(digests, digest)) return true;
  }
  return false;
}

Result<> Conversation::note_opened(Transaction& transaction, ByteView message) {
  recent_digests_.push_back(digest_of(message));
  if (recent_digests_.size() < block_size) return {};
  return transaction.put(Table::digests, block_key(full_blocks_++),
                         std::exchange(recent_digests_, {}));
}

Bytes Conversation::block_key(std::uint64_t block) const {
  Bytes key;
  wire::Writer(key).bytes(peer_).varint(block % ring_size);
  return key;
}

std::uint64_t Conversation::stored_blocks() const { return std::min(full_blocks_, ring_size); }

Result<> Conversation::index(Transaction& transaction, std::vector<session::SessionId> ids) {
  for (const session::SessionId& id : indexed_) {
    if (!std::ranges::contains(ids, id)) TRY(transaction.erase(Table::session_ids, id));
  }
  for (const session::SessionId& id : ids) {
    if (!std::ranges::contains(indexed_, id)) TRY(transaction.put(Table::session_ids, id, peer_));
  }
  indexed_ = std::move(ids);
  return {};
}

}  // namespace pqwrap::device

#include "seal/chunk_tags.hpp"

#include "crypto/label.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {
namespace {

// GCM's own tag cannot stand for the chunk, since whoever has the key can make it collide.
Bytes summarise(const Chunk& chunk) {
  Bytes summary;
  wire::Writer(summary)
      .u64(chunk.index)
      .u8(chunk.is_last ? 1 : 0)
      .bytes(crypto::sha256({chunk.ciphertext}));
  return summary;
}

}  // namespace

ChunkTags ChunkTags::for_sender(std::vector<TagSecret> secrets) {
  ChunkTags tags;
  tags.recipients_ = secrets.size();
  tags.secrets_ = std::move(secrets);
  return tags;
}

ChunkTags ChunkTags::for_recipient(TagSecret secret, std::size_t position, std::size_t recipients) {
  ChunkTags tags;
  tags.secrets_.push_back(std::move(secret));
  tags.position_ = position;
  tags.recipients_ = recipients;
  return tags;
}

void ChunkTags::bind(ByteView context, ByteView preamble) {
  for (const TagSecret& secret : secrets_) {
    keys_.push_back(
        crypto::derive<TagKey>(secret.expose(), {crypto::label("chunk tags"), context, preamble}));
  }
  secrets_.clear();
}

void ChunkTags::write(const Chunk& chunk, crypto::MutableBytes tags) const {
  if (recipients_ == 0) return;
  const Bytes summary = summarise(chunk);
  for (const TagKey& key : keys_) {
    crypto::Hmac(key.expose()).compute({summary}, tags.first(tag_size));
    tags = tags.subspan(tag_size);
  }
}

bool ChunkTags::verify(const Chunk& chunk, ByteView tags) const {
  if (recipients_ == 0) return true;
  const auto expected = crypto::mac<tag_size>(keys_.at(0).expose(), {summarise(chunk)});
  return crypto::equal(expected, tags.subspan(position_ * tag_size, tag_size));
}

}  // namespace pqwrap::sealing

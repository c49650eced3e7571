// Tags that keep one recipient of a stream from writing its body for another: docs/formats.md,
// "Several recipients through sessions".
#pragma once

#include "crypto/hash.hpp"

namespace pqwrap::sealing {

// Known to the sender and to one recipient.
using TagSecret = crypto::Secret<struct TagSecretRole>;

struct Chunk {
  std::uint64_t index;
  bool is_last;
  ByteView ciphertext;
};

// By default there are no tags, and every chunk passes.
class ChunkTags {
 public:
  static constexpr std::size_t tag_size = 16;

  ChunkTags() = default;
  [[nodiscard]] static ChunkTags for_sender(std::vector<TagSecret> secrets);
  [[nodiscard]] static ChunkTags for_recipient(TagSecret secret, std::size_t position,
                                               std::size_t recipients);

  // Call it once, before any chunk.
  void bind(ByteView context, ByteView preamble);

  // Of all the tags after one chunk.
  [[nodiscard]] std::size_t size() const { return recipients_ * tag_size; }
  void write(const Chunk& chunk, crypto::MutableBytes tags) const;
  [[nodiscard]] bool verify(const Chunk& chunk, ByteView tags) const;

 private:
  using TagKey = crypto::Secret<struct TagKeyRole>;

  std::vector<TagSecret> secrets_;
  std::vector<TagKey> keys_;
  std::size_t position_ = 0;
  std::size_t recipients_ = 0;
};

}  // namespace pqwrap::sealing

// A stream's body: Cobblestone-256, c2sp.org/chunked-encryption, with ChunkTags after each chunk.
// Each call appends to `out`. After an error the object must not be used again.
#pragma once

#include <optional>

#include "base/result.hpp"
#include "crypto/aead.hpp"
#include "pqwrap/stream.hpp"
#include "seal/chunk_tags.hpp"

namespace pqwrap::sealing {

using StreamKey = crypto::Secret<struct StreamRole>;

inline constexpr std::size_t chunk_size = 16384;
// The salt and the commitment.
inline constexpr std::size_t preamble_size = 24 + 32;

// Fails if the caller gives less than `size`.
[[nodiscard]] Result<crypto::MutableBytes> ask_for_room(const Room& room, std::size_t size);

// What Cobblestone derives for one message.
class ChunkCipher {
 public:
  ChunkCipher(const StreamKey& key, ByteView salt, ByteView context);

  [[nodiscard]] ByteView commitment() const { return derived_.expose().last<32>(); }
  [[nodiscard]] Result<> seal(std::uint64_t index, ByteView plaintext, crypto::MutableBytes out);
  [[nodiscard]] Result<> open(std::uint64_t index, ByteView ciphertext, crypto::MutableBytes out);

 private:
  // The key, the base nonce and the commitment.
  using Derived = crypto::Secret<struct DerivedRole, 32 + 12 + 32>;

  [[nodiscard]] static Derived derive(const StreamKey& key, ByteView salt, ByteView context);
  [[nodiscard]] Result<crypto::Nonce> nonce(std::uint64_t index) const;

  Derived derived_;
  crypto::Aead aead_;
};

// Writes nothing before the first chunk is due, so that the salt can depend on all the plaintext
// that has come by then.
class BodyWriter {
 public:
  BodyWriter(StreamKey key, ByteView context, ChunkTags tags = {});

  [[nodiscard]] Result<> update(ByteView plaintext, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);
  // The size of all that is left to write, if this much plaintext is still to come.
  [[nodiscard]] std::size_t rest_size(std::size_t plaintext_size) const;
  // Takes the last of the plaintext, and fills `room`, which is of that size.
  [[nodiscard]] Result<> finish(ByteView plaintext, crypto::MutableBytes room);

 private:
  // Each of these takes what it fills off the front of `room`. The preamble's `plaintext` is what
  // follows the pending bytes.
  void write_preamble(ByteView plaintext, crypto::MutableBytes& room);
  [[nodiscard]] Result<> write_whole_chunks(ByteView plaintext, crypto::MutableBytes& room);
  [[nodiscard]] Result<> write_chunk(ByteView plaintext, crypto::MutableBytes& room);
  [[nodiscard]] std::size_t overhead() const { return crypto::tag_size + tags_.size(); }

  StreamKey key_;
  Bytes context_;
  std::optional<ChunkCipher> cipher_;
  ChunkTags tags_;
  crypto::SecretBytes pending_;
  std::uint64_t index_ = 0;
};

// Releases a chunk only once it is authenticated.
class BodyReader {
 public:
  BodyReader(StreamKey key, ByteView context, ChunkTags tags = {});

  [[nodiscard]] Result<> update(ByteView body, Bytes& out);
  [[nodiscard]] Result<> finish(Bytes& out);
  // Takes the last of the body.
  [[nodiscard]] Result<> finish(ByteView body, const Room& room);

 private:
  // Takes what the preamble lacks off the front of `body`, and says whether it is whole.
  [[nodiscard]] Result<bool> read_preamble(ByteView& body);
  // Each takes what it fills off the front of `room`, and nothing for a chunk that fails.
  [[nodiscard]] Result<> read_whole_chunks(ByteView body, crypto::MutableBytes& room);
  [[nodiscard]] Result<> read_chunk(ByteView tagged, crypto::MutableBytes& room);
  [[nodiscard]] std::size_t overhead() const { return crypto::tag_size + tags_.size(); }

  StreamKey key_;
  Bytes context_;
  std::optional<ChunkCipher> cipher_;
  ChunkTags tags_;
  Bytes pending_;
  std::uint64_t index_ = 0;
};

// How much plaintext a whole body of that size holds. Nothing if no body has that size.
[[nodiscard]] std::optional<std::uint64_t> body_plaintext_size(std::uint64_t body_size,
                                                               std::size_t tags_size);

}  // namespace pqwrap::sealing

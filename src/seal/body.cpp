#include "seal/body.hpp"

#include "seal/binding.hpp"
#include "wire/gather.hpp"

namespace pqwrap::sealing {
namespace {

constexpr std::size_t salt_size = 24;
constexpr std::uint64_t max_chunks = std::uint64_t{1} << 38U;

// Hands each whole piece of `size` to `take`, without copying those that lie within `input`.
template <class Buffer, class Take>
Result<> split(Buffer& pending, std::size_t size, ByteView input, const Take& take) {
  if (!pending.empty()) {
    if (!wire::gather(pending, size, input)) return {};
    TRY(take(pending));
    pending.clear();
  }
  for (; input.size() >= size; input = input.subspan(size)) TRY(take(input.first(size)));
  wire::Writer(pending).bytes(input);
  return {};
}

// One allocation for a large input, and still amortised growth for many small ones.
void make_room(Bytes& out, std::size_t more) {
  if (out.capacity() - out.size() < more) out.reserve(std::max(out.size() + more, 2 * out.size()));
}

Bytes fresh_salt() {
  Bytes salt(salt_size);
  crypto::fill_random(salt);
  return salt;
}

std::unexpected<Error> cut_off() {
  return fail(Errc::truncated, "the stream is cut off", "ask the sender for all of it");
}

}  // namespace

ChunkCipher::ChunkCipher(const StreamKey& key, ByteView salt, ByteView context)
    : derived_(derive(key, salt, context)), aead_(crypto::AeadKey(derived_.expose().first<32>())) {}

ChunkCipher::Derived ChunkCipher::derive(const StreamKey& key, ByteView salt, ByteView context) {
  using namespace std::string_view_literals;
  constexpr auto domain = "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"sv;
  Derived derived;
  crypto::hkdf_expand(crypto::Hash::sha512, key.expose(), {bytes_of(domain), salt, context},
                      derived.writable());
  return derived;
}

Result<crypto::Nonce> ChunkCipher::nonce(std::uint64_t index) const {
  if (index >= max_chunks) return fail(Errc::too_large, "the stream is longer than 4 PiB");
  crypto::Nonce nonce{};
  std::ranges::copy(derived_.expose().subspan<32, 12>(), nonce.begin());
  for (auto byte = nonce.rbegin(); index != 0; ++byte, index >>= 8U) {
    *byte ^= static_cast<std::uint8_t>(index);
  }
  return nonce;
}

Result<> ChunkCipher::seal(std::uint64_t index, ByteView plaintext, crypto::MutableBytes out) {
  aead_.seal(TRY(nonce(index)), {}, {plaintext}, out);
  return {};
}

Result<> ChunkCipher::open(std::uint64_t index, ByteView ciphertext, crypto::MutableBytes out) {
  if (!aead_.open(TRY(nonce(index)), {}, ciphertext, out)) return not_authentic();
  return {};
}

BodyWriter::BodyWriter(const StreamKey& key, ByteView context, ChunkTags tags)
    : preamble_(fresh_salt()), cipher_(key, preamble_, context), tags_(std::move(tags)) {
  wire::Writer(preamble_).bytes(cipher_.commitment());
  tags_.bind(context, preamble_);
}

Result<> BodyWriter::update(ByteView plaintext, Bytes& out) {
  const std::size_t size = pending_.size() + plaintext.size();
  const std::size_t chunks = (size / chunk_size) + 1;
  make_room(out, preamble_.size() + size + (chunks * (crypto::tag_size + tags_.size())));
  return split(pending_, chunk_size, plaintext,
               [&](ByteView chunk) { return write_chunk(chunk, out); });
}

Result<> BodyWriter::finish(Bytes& out) { return write_chunk(pending_, out); }

Result<> BodyWriter::write_chunk(ByteView plaintext, Bytes& out) {
  wire::Writer writer(out);
  writer.bytes(std::exchange(preamble_, {}));
  const std::size_t size = plaintext.size() + crypto::tag_size;
  const crypto::MutableBytes room = writer.space(size + tags_.size());
  TRY(cipher_.seal(index_, plaintext, room.first(size)));
  tags_.write(
      {.index = index_++, .is_last = plaintext.size() < chunk_size, .ciphertext = room.first(size)},
      room.subspan(size));
  return {};
}

BodyReader::BodyReader(StreamKey key, ByteView context, ChunkTags tags)
    : key_(std::move(key)), context_(context.begin(), context.end()), tags_(std::move(tags)) {}

Result<> BodyReader::update(ByteView body, Bytes& out) {
  if (!cipher_) {
    if (!wire::gather(pending_, preamble_size, body)) return {};
    TRY(read_preamble(std::exchange(pending_, {})));
  }
  make_room(out, pending_.size() + body.size());
  return split(pending_, chunk_size + overhead(), body,
               [&](ByteView tagged) { return read_chunk(tagged, out); });
}

Result<> BodyReader::finish(Bytes& out) {
  if (!cipher_ || pending_.size() < overhead()) return cut_off();
  return read_chunk(pending_, out);
}

Result<> BodyReader::read_preamble(ByteView preamble) {
  const ChunkCipher& cipher = cipher_.emplace(key_, preamble.first(salt_size), context_);
  if (!crypto::equal(cipher.commitment(), preamble.subspan(salt_size))) return not_authentic();
  tags_.bind(context_, preamble);
  return {};
}

Result<> BodyReader::read_chunk(ByteView tagged, Bytes& out) {
  const std::size_t size = tagged.size() - overhead();
  const Chunk chunk{.index = index_++,
                    .is_last = size < chunk_size,
                    .ciphertext = tagged.first(size + crypto::tag_size)};
  if (!tags_.verify(chunk, tagged.last(tags_.size()))) return not_authentic();
  Result<> opened = cipher_->open(chunk.index, chunk.ciphertext, wire::Writer(out).space(size));
  if (!opened) out.resize(out.size() - size);
  return opened;
}

std::optional<std::uint64_t> body_plaintext_size(std::uint64_t body_size, std::size_t tags_size) {
  if (body_size < preamble_size) return std::nullopt;
  const std::uint64_t overhead = crypto::tag_size + tags_size;
  const std::uint64_t whole = (body_size - preamble_size) / (chunk_size + overhead);
  const std::uint64_t last = (body_size - preamble_size) % (chunk_size + overhead);
  if (last < overhead) return std::nullopt;
  return (whole * chunk_size) + last - overhead;
}

}  // namespace pqwrap::sealing

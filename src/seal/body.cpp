#include "seal/body.hpp"

#include "crypto/hedge.hpp"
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

// In one step, since a vector zeroes its room, and does so faster in large pieces. `spare` is for
// the last chunk, which would otherwise move all the others.
crypto::MutableBytes make_room(Bytes& out, std::size_t size, std::size_t spare = 0) {
  const std::size_t needed = out.size() + size + spare;
  if (out.capacity() < needed) out.reserve(std::max(needed, 2 * out.size()));
  return wire::Writer(out).space(size);
}

crypto::MutableBytes take_front(crypto::MutableBytes& room, std::size_t size) {
  return std::exchange(room, room.subspan(size)).first(size);
}

std::unexpected<Error> cut_off() {
  return fail(Errc::truncated, "the stream is cut off", "ask the sender for all of it");
}

}  // namespace

Result<crypto::MutableBytes> ask_for_room(const Room& room, std::size_t size) {
  const crypto::MutableBytes given = room(size);
  if (given.size() < size) return fail(Errc::invalid_argument, "the buffer is too small");
  return given.first(size);
}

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

BodyWriter::BodyWriter(StreamKey key, ByteView context, ChunkTags tags)
    : key_(std::move(key)), context_(context.begin(), context.end()), tags_(std::move(tags)) {}

Result<> BodyWriter::update(ByteView plaintext, Bytes& out) {
  const std::size_t size = pending_.size() + plaintext.size();
  const bool begins = !cipher_ && size >= chunk_size;
  const std::size_t chunks_size = (size / chunk_size) * (chunk_size + overhead());
  crypto::MutableBytes room =
      make_room(out, (begins ? preamble_size : 0) + chunks_size, (size % chunk_size) + overhead());
  if (begins) write_preamble(plaintext, room);
  return write_whole_chunks(plaintext, room);
}

Result<> BodyWriter::finish(Bytes& out) { return finish({}, make_room(out, rest_size(0))); }

std::size_t BodyWriter::rest_size(std::size_t plaintext_size) const {
  const std::size_t size = pending_.size() + plaintext_size;
  return (cipher_ ? 0 : preamble_size) + size + (((size / chunk_size) + 1) * overhead());
}

Result<> BodyWriter::finish(ByteView plaintext, crypto::MutableBytes room) {
  if (!cipher_) write_preamble(plaintext, room);
  TRY(write_whole_chunks(plaintext, room));
  return write_chunk(pending_, room);
}

void BodyWriter::write_preamble(ByteView plaintext, crypto::MutableBytes& room) {
  const crypto::MutableBytes preamble = take_front(room, preamble_size);
  const crypto::MutableBytes salt = preamble.first(salt_size);
  crypto::hedged_random({context_, pending_}, plaintext)(salt);
  const ChunkCipher& cipher = cipher_.emplace(key_, salt, context_);
  std::ranges::copy(cipher.commitment(), preamble.begin() + salt_size);
  tags_.bind(context_, preamble);
}

Result<> BodyWriter::write_whole_chunks(ByteView plaintext, crypto::MutableBytes& room) {
  return split(pending_, chunk_size, plaintext,
               [&](ByteView chunk) { return write_chunk(chunk, room); });
}

Result<> BodyWriter::write_chunk(ByteView plaintext, crypto::MutableBytes& room) {
  const crypto::MutableBytes ciphertext = take_front(room, plaintext.size() + crypto::tag_size);
  TRY(cipher_->seal(index_, plaintext, ciphertext));
  tags_.write(
      {.index = index_++, .is_last = plaintext.size() < chunk_size, .ciphertext = ciphertext},
      take_front(room, tags_.size()));
  return {};
}

BodyReader::BodyReader(StreamKey key, ByteView context, ChunkTags tags)
    : key_(std::move(key)), context_(context.begin(), context.end()), tags_(std::move(tags)) {}

Result<> BodyReader::update(ByteView body, Bytes& out) {
  if (!TRY(read_preamble(body))) return {};
  const std::size_t size = pending_.size() + body.size();
  const std::size_t tagged_size = chunk_size + overhead();
  crypto::MutableBytes room = make_room(out, (size / tagged_size) * chunk_size, size % tagged_size);
  Result<> read = read_whole_chunks(body, room);
  out.resize(out.size() - room.size());
  return read;
}

Result<> BodyReader::finish(Bytes& out) {
  if (!cipher_ || pending_.size() < overhead()) return cut_off();
  crypto::MutableBytes room = make_room(out, pending_.size() - overhead());
  Result<> read = read_chunk(pending_, room);
  out.resize(out.size() - room.size());
  return read;
}

Result<> BodyReader::finish(ByteView body, const Room& room) {
  if (!TRY(read_preamble(body))) return cut_off();
  const auto size =
      body_plaintext_size(preamble_size + pending_.size() + body.size(), tags_.size());
  if (!size) return cut_off();
  crypto::MutableBytes out = TRY(ask_for_room(room, *size));
  TRY(read_whole_chunks(body, out));
  return read_chunk(pending_, out);
}

Result<bool> BodyReader::read_preamble(ByteView& body) {
  if (cipher_) return true;
  if (!wire::gather(pending_, preamble_size, body)) return false;
  const Bytes whole = std::exchange(pending_, {});
  const ByteView preamble = whole;
  const ChunkCipher& cipher = cipher_.emplace(key_, preamble.first(salt_size), context_);
  if (!crypto::equal(cipher.commitment(), preamble.subspan(salt_size))) return not_authentic();
  tags_.bind(context_, preamble);
  return true;
}

Result<> BodyReader::read_whole_chunks(ByteView body, crypto::MutableBytes& room) {
  return split(pending_, chunk_size + overhead(), body,
               [&](ByteView tagged) { return read_chunk(tagged, room); });
}

Result<> BodyReader::read_chunk(ByteView tagged, crypto::MutableBytes& room) {
  const std::size_t size = tagged.size() - overhead();
  const Chunk chunk{.index = index_++,
                    .is_last = size < chunk_size,
                    .ciphertext = tagged.first(size + crypto::tag_size)};
  if (!tags_.verify(chunk, tagged.last(tags_.size()))) return not_authentic();
  TRY(cipher_->open(chunk.index, chunk.ciphertext, room.first(size)));
  room = room.subspan(size);
  return {};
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

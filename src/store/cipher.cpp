#include "store/cipher.hpp"

#include "crypto/aead.hpp"
#include "crypto/hedge.hpp"
#include "crypto/label.hpp"
#include "store/errors.hpp"
#include "wire/reader.hpp"
#include "wire/writer.hpp"

namespace pqwrap::store {
namespace {

using crypto::SecretBytes;

// Random nonces under one key would wear out after 2^32 writes. So each write has its own key.
constexpr std::size_t salt_size = 24;
constexpr std::size_t overhead = salt_size + crypto::tag_size;
constexpr std::size_t large_slot = 8192;

Result<Entry> parse(ByteView plaintext) {
  wire::Reader reader(plaintext, "a record");
  Entry entry{.next = TRY(reader.array<sizeof(Place)>())};
  wire::Writer(entry.key).bytes(TRY(reader.sized(reader.remaining())));
  wire::Writer(entry.value).bytes(TRY(reader.sized(reader.remaining())));
  return entry;
}

}  // namespace

Cipher::Cipher(const StoreKey& key)
    : places_(crypto::derive<PlaceKey>(key.expose(), {crypto::label("store place")}).expose()),
      content_key_(crypto::derive<ContentKey>(key.expose(), {crypto::label("store content")})) {}

Place Cipher::place_of(Table table, ByteView key) {
  Place place{std::to_underlying(table)};
  places_.compute({std::span(place).first(1), key}, std::span(place).subspan(1));
  return place;
}

Bytes Cipher::seal(const Place& place, const Entry& entry, std::size_t old_size) const {
  SecretBytes plaintext;
  wire::Writer(plaintext).bytes(entry.next).sized(entry.key).sized(entry.value);
  const std::size_t needed = Slots::size_for(plaintext.size() + overhead);
  // Else a record that was once huge would cost that much at every write.
  const bool far_too_large = old_size > large_slot && old_size > 4 * needed;
  Bytes content(far_too_large ? needed : std::max(old_size, needed));
  const Bytes padding(content.size() - overhead - plaintext.size());
  const auto salt = std::span(content).first(salt_size);
  crypto::hedged_random({place, wire::big_endian(std::uint64_t{content.size()})}, plaintext)(salt);
  crypto::Aead(crypto::derive<crypto::AeadKey>(content_key_.expose(), {salt}))
      .seal(only_nonce, {place}, {plaintext, padding}, std::span(content).subspan(salt_size));
  return content;
}

Result<Entry> Cipher::open(const Place& place, ByteView content) const {
  if (content.size() < overhead) return damaged("a record is cut short");
  SecretBytes plaintext(content.size() - overhead);
  crypto::Aead aead(
      crypto::derive<crypto::AeadKey>(content_key_.expose(), {content.first(salt_size)}));
  if (!aead.open(only_nonce, {place}, content.subspan(salt_size), plaintext)) {
    return damaged("a record was changed or moved");
  }
  Result<Entry> entry = parse(plaintext);
  if (!entry) return damaged(entry.error().message);
  return entry;
}

}  // namespace pqwrap::store

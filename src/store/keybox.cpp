#include "store/keybox.hpp"

#include "crypto/label.hpp"
#include "store/errors.hpp"
#include "store/passphrase.hpp"
#include "wire/writer.hpp"

namespace pqwrap::store {
namespace {

constexpr std::uint8_t bare = 0;
constexpr std::uint8_t under_passphrase = 1;
constexpr std::size_t wrapped_size = StoreKey::size + crypto::tag_size;
constexpr auto label = crypto::label("store key");

// Tells damage from a wrong passphrase.
constexpr std::size_t checksum_size = 8;
auto checksum(ByteView content) { return crypto::prefix<checksum_size>(crypto::sha256({content})); }

struct Parsed {
  std::optional<Stretching> stretching;
  ByteView key;  // Wrapped, if there is a passphrase.
};

Result<Parsed> parse_box(ByteView box) {
  wire::Reader reader(box, "its key");
  Parsed parsed;
  const std::uint8_t protection = TRY(reader.u8());
  if (protection > under_passphrase) return reader.reject("is of an unknown kind");
  if (protection == under_passphrase) parsed.stretching = TRY(Stretching::read(reader));
  parsed.key = TRY(reader.bytes(parsed.stretching ? wrapped_size : StoreKey::size));
  const auto expected = checksum(reader.consumed());
  if (!crypto::equal(reader.rest(), expected)) return reader.reject("fails its checksum");
  return parsed;
}

Result<StoreKey> unwrap(const Parsed& parsed, Passphrase passphrase) {
  if (!parsed.stretching) {
    // Whoever gives a passphrase believes that it protects the home.
    if (passphrase) {
      return fail(Errc::wrong_passphrase, "the home has no passphrase",
                  "open it without one, and set one with pqwrap passphrase");
    }
    return StoreKey(parsed.key.first<StoreKey::size>());
  }
  if (!passphrase) return fail(Errc::passphrase_required, "the home needs its passphrase");
  StoreKey key;
  const auto open = [&](const crypto::AeadKey& stretched) -> Result<> {
    if (crypto::Aead(stretched).open(only_nonce, {label}, parsed.key, key.writable())) return {};
    return fail(Errc::wrong_passphrase, "the passphrase does not open the home",
                "try again; without it, only a backup brings the identity back");
  };
  TRY(parsed.stretching->unlock<crypto::AeadKey>(*passphrase, open));
  return key;
}

}  // namespace

Result<BoxedKey> new_key(Passphrase passphrase) {
  BoxedKey boxed{.key = StoreKey::random()};
  wire::Writer writer(boxed.box);
  if (passphrase) {
    const Stretching stretching = TRY(Stretching::for_new(*passphrase));
    writer.u8(under_passphrase).bytes(stretching.encode());
    crypto::Aead(stretching.derive<crypto::AeadKey>(*passphrase))
        .seal(only_nonce, {label}, {boxed.key.expose()}, writer.space(wrapped_size));
  } else {
    writer.u8(bare).bytes(boxed.key.expose());
  }
  writer.bytes(checksum(boxed.box));
  return boxed;
}

Result<BoxedKey> unbox(crypto::SecretBytes box, Passphrase passphrase) {
  const Result<Parsed> parsed = parse_box(box);
  if (!parsed) return damaged(parsed.error().message);
  StoreKey key = TRY(unwrap(*parsed, passphrase));
  return BoxedKey{.key = std::move(key), .box = std::move(box)};
}

}  // namespace pqwrap::store

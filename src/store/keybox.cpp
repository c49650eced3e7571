#include "store/keybox.hpp"

#include <cctype>

#include "crypto/label.hpp"
#include "store/errors.hpp"
#include "store/passphrase.hpp"
#include "wire/writer.hpp"

namespace pqwrap::store {
namespace {

constexpr std::uint8_t bare = 0;
constexpr std::uint8_t under_passphrase = 1;
constexpr std::uint8_t under_raw_key = 2;
constexpr std::size_t raw_salt_size = 16;
constexpr std::size_t wrapped_size = StoreKey::size + crypto::tag_size;
constexpr auto label = crypto::label("store key");

// Tells damage from a wrong passphrase.
constexpr std::size_t checksum_size = 8;
auto checksum(ByteView content) { return crypto::prefix<checksum_size>(crypto::sha256({content})); }

// The key that wraps the store key, if the passphrase is `raw:` and 64 hex digits.
std::optional<crypto::AeadKey> from_raw_key(std::string_view passphrase, ByteView salt) {
  constexpr std::string_view prefix = "raw:";
  if (!passphrase.starts_with(prefix) || passphrase.size() != prefix.size() + 64)
    return std::nullopt;
  crypto::SecretBytes digits = crypto::secret_copy(bytes_of(passphrase.substr(prefix.size())));
  for (std::uint8_t& digit : digits) {
    if (std::isxdigit(digit) == 0) return std::nullopt;
    digit |= 0x20U;  // Lowers a letter, and leaves a figure.
  }
  return crypto::derive<crypto::AeadKey>(digits, {crypto::label("raw key"), salt});
}

struct Parsed {
  std::optional<Stretching> stretching;
  std::optional<ByteView> raw_salt;
  ByteView key;  // Wrapped, if there is a passphrase.
};

Result<Parsed> parse_box(ByteView box) {
  wire::Reader reader(box, "its key");
  Parsed parsed;
  const std::uint8_t protection = TRY(reader.u8());
  if (protection > under_raw_key) return reader.reject("is of an unknown kind");
  if (protection == under_passphrase) parsed.stretching = TRY(Stretching::read(reader));
  if (protection == under_raw_key) parsed.raw_salt = TRY(reader.bytes(raw_salt_size));
  parsed.key = TRY(reader.bytes(protection == bare ? StoreKey::size : wrapped_size));
  const auto expected = checksum(reader.consumed());
  if (!crypto::equal(reader.rest(), expected)) return reader.reject("fails its checksum");
  return parsed;
}

Result<StoreKey> unwrap(const Parsed& parsed, Passphrase passphrase) {
  if (!parsed.stretching && !parsed.raw_salt) {
    // Whoever gives a passphrase believes that it protects the home.
    if (passphrase) {
      return fail(Errc::wrong_passphrase, "the home has no passphrase",
                  "open it without one, and set one with pqwrap passphrase");
    }
    return StoreKey(parsed.key.first<StoreKey::size>());
  }
  if (!passphrase) return fail(Errc::passphrase_required, "the home needs its passphrase");
  StoreKey key;
  if (parsed.raw_salt) {
    const auto raw = from_raw_key(*passphrase, *parsed.raw_salt);
    if (raw && crypto::Aead(*raw).open(only_nonce, {label}, parsed.key, key.writable())) return key;
    return fail(Errc::wrong_passphrase, "the home is under a raw key, and that is not it",
                "give raw: and the key's 64 hex digits");
  }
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
  const auto raw_salt = crypto::random_bytes<raw_salt_size>();
  if (const auto raw = from_raw_key(passphrase.value_or(""), raw_salt)) {
    writer.u8(under_raw_key).bytes(raw_salt);
    crypto::Aead(*raw).seal(only_nonce, {label}, {boxed.key.expose()}, writer.space(wrapped_size));
  } else if (passphrase) {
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

#include "seal/card.hpp"

#include "base/calendar.hpp"
#include "crypto/label.hpp"
#include "wire/type.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {
namespace {

constexpr std::size_t checksum_size = 8;

std::array<std::uint8_t, checksum_size> checksum(ByteView card) {
  return crypto::prefix<checksum_size>(crypto::sha256({crypto::label("checksum"), card}));
}

}  // namespace

PrekeyId prekey_id(ByteView public_key) {
  return crypto::prefix<8>(crypto::sha256({crypto::label("prekey id"), public_key}));
}

Result<Prekey> Prekey::read(wire::Reader& reader, Kem kem) {
  const ByteView key = TRY(reader.bytes(crypto::public_key_size(kem)));
  Prekey prekey{.key = TRY(crypto::PublicKey::parse(kem, key)).bytes()};
  const std::uint64_t expiry = TRY(reader.u64());
  if (std::cmp_greater(expiry, latest_time.time_since_epoch().count())) {
    return reader.reject("has an impossible date");
  }
  prekey.expires = Time(std::chrono::seconds(expiry));
  return prekey;
}

Bytes Prekey::encode() const {
  Bytes bytes = key;
  wire::Writer(bytes).u64(static_cast<std::uint64_t>(expires.time_since_epoch().count()));
  return bytes;
}

Result<Card> Card::parse(ByteView binary) {
  wire::Reader reader(binary, "the card");
  TRY(wire::expect_type(reader, wire::Type::card));
  Card card;
  card.identity = TRY(PublicIdentity::read(reader));
  card.prekey = TRY(Prekey::read(reader, card.identity.kem));
  const auto expected = checksum(reader.consumed());
  if (TRY(reader.array<checksum_size>()) != expected) {
    return fail(Errc::malformed, "the card is damaged: its checksum is wrong", "ask for it again");
  }
  TRY(reader.finish());
  return card;
}

Bytes Card::encode() const {
  Bytes bytes;
  wire::Writer writer(bytes);
  writer.u8(std::to_underlying(wire::Type::card)).bytes(identity.encode()).bytes(prekey.encode());
  writer.bytes(checksum(bytes));
  return bytes;
}

}  // namespace pqwrap::sealing

#include "seal/identity.hpp"

#include "base/limits.hpp"
#include "crypto/label.hpp"
#include "seal/sealed.hpp"
#include "wire/name.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {
namespace {

Result<Kem> read_kem(wire::Reader& reader) {
  const auto kem = static_cast<Kem>(TRY(reader.u8()));
  if (!is_known(kem)) return reader.reject("names an unknown KEM", Errc::unsupported_version);
  return kem;
}

// Divides a big-endian number in place, and gives the remainder.
std::uint32_t divide(crypto::MutableBytes number, std::uint32_t divisor) {
  std::uint32_t remainder = 0;
  for (std::uint8_t& byte : number) {
    const std::uint32_t part = (remainder << 8U) | byte;
    byte = static_cast<std::uint8_t>(part / divisor);
    remainder = part % divisor;
  }
  return remainder;
}

}  // namespace

Result<PublicIdentity> PublicIdentity::read(wire::Reader& reader) {
  const Kem kem = TRY(read_kem(reader));
  const auto key =
      TRY(crypto::PublicKey::parse(kem, TRY(reader.bytes(crypto::public_key_size(kem)))));
  const std::string_view name = text_of(TRY(reader.sized(limits::name_size)));
  if (!wire::is_valid_name(name)) return reader.reject("has a name that is not plain text");
  return PublicIdentity{.kem = kem, .key = key.bytes(), .name = std::string(name)};
}

Bytes PublicIdentity::encode() const {
  Bytes bytes;
  wire::Writer(bytes).u8(std::to_underlying(kem)).bytes(key).sized(bytes_of(name));
  return bytes;
}

Fingerprint PublicIdentity::fingerprint() const {
  return crypto::sha256({crypto::label("fingerprint"), encode()});
}

OwnIdentity::OwnIdentity(Kem kem, const crypto::KemSeed& seed, std::string name)
    : key(kem, seed),
      identity{.kem = kem, .key = key.public_bytes(), .name = std::move(name)},
      fingerprint(identity.fingerprint()),
      sealing(schedule_for(kem, fingerprint)) {}

Result<Addressee> Addressee::of(const PublicIdentity& identity) {
  auto key = TRY(crypto::PublicKey::parse(identity.kem, identity.key));
  const Fingerprint fingerprint = identity.fingerprint();
  return Addressee{.fingerprint = fingerprint,
                   .key = std::move(key),
                   .sealing = schedule_for(identity.kem, fingerprint)};
}

Result<Address> Address::read(wire::Reader& reader) {
  const Kem kem = TRY(read_kem(reader));
  return Address{.kem = kem, .hint = TRY(reader.array<2>())};
}

Address Address::of(const Addressee& addressee) {
  return {.kem = addressee.key.kem(), .hint = hint_of(addressee.fingerprint)};
}

std::array<std::uint8_t, Address::size> Address::encode() const {
  return {std::to_underlying(kem), hint[0], hint[1]};
}

Result<> Address::check(const OwnIdentity& self) const {
  if (kem == self.identity.kem && hint == hint_of(self.fingerprint)) return {};
  return fail(Errc::wrong_recipient, "the message is addressed to another device",
              "send this device's card to the sender");
}

std::string safety_digits(Fingerprint fingerprint) {
  constexpr std::size_t groups = 12;
  constexpr std::uint32_t group_size = 100000;
  std::string digits;
  for (std::size_t group = 0; group < groups; ++group) {
    const std::string padded = std::to_string(group_size + divide(fingerprint, group_size));
    digits.insert(0, padded.substr(1) + (group == 0 ? "" : " "));
  }
  return digits;
}

}  // namespace pqwrap::sealing

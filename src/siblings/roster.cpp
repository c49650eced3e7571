#include "siblings/roster.hpp"

#include <map>

#include "base/limits.hpp"
#include "crypto/label.hpp"
#include "wire/writer.hpp"

namespace pqwrap::siblings {
namespace {

constexpr std::uint8_t vouches = 1;
constexpr std::uint8_t retires = 2;

}  // namespace

Sibling Sibling::of(sealing::Card card) {
  return {.fingerprint = card.identity.fingerprint(),
          .identity = std::move(card.identity),
          .prekey = std::move(card.prekey)};
}

Result<Sibling> Sibling::parse(ByteView bytes) {
  wire::Reader reader(bytes, "a linked device's card");
  sealing::Card card;
  card.identity = TRY(sealing::PublicIdentity::read(reader));
  card.prekey = TRY(sealing::Prekey::read(reader, card.identity.kem));
  TRY(reader.finish());
  return of(std::move(card));
}

Bytes Sibling::encode() const {
  Bytes bytes = identity.encode();
  wire::Writer(bytes).bytes(prekey.encode());
  return bytes;
}

Result<Roster> Roster::read(wire::Reader& reader) {
  Roster roster;
  std::optional<Fingerprint> last;
  for (std::size_t left = TRY(reader.u8()); left > 0; --left) {
    const std::uint8_t kind = TRY(reader.u8());
    const Fingerprint fingerprint = TRY(reader.array<32>());
    if (kind != vouches && kind != retires) return reader.reject("has an unknown statement");
    if (last && fingerprint <= *last) return reader.reject("is out of order");
    last = fingerprint;
    (kind == vouches ? roster.vouched : roster.retired).push_back(fingerprint);
  }
  if (roster.vouched.size() > limits::siblings || roster.retired.size() > limits::retirements) {
    return reader.reject("names too many devices");
  }
  return roster;
}

Bytes Roster::encode() const {
  std::map<Fingerprint, std::uint8_t> kinds;
  for (const Fingerprint& fingerprint : vouched) kinds[fingerprint] = vouches;
  for (const Fingerprint& fingerprint : retired) kinds[fingerprint] = retires;
  Bytes bytes;
  wire::Writer writer(bytes);
  writer.u8(static_cast<std::uint8_t>(kinds.size()));
  for (const auto& [fingerprint, kind] : kinds) writer.u8(kind).bytes(fingerprint);
  return bytes;
}

Acknowledgement Roster::id() const {
  return crypto::prefix<8>(crypto::sha256({crypto::label("roster"), encode()}));
}

bool Roster::names(const Fingerprint& key) const {
  return std::ranges::contains(vouched, key) || std::ranges::contains(retired, key);
}

Result<> OwnRoster::link(const sealing::OwnIdentity& self, Sibling sibling) {
  if (sibling.identity.key == self.identity.key) {
    return fail(Errc::invalid_argument, "a device cannot be linked to itself",
                "make a new identity on the other computer, and give its card");
  }
  if (has_retired(self.fingerprint)) {
    return fail(Errc::identity_retired, "this device is retired, and vouches for nobody",
                "link from another of your devices, or give your contacts the new card");
  }
  if (has_retired(sibling.fingerprint)) {
    return fail(Errc::identity_retired, "that device is retired, and cannot be linked again",
                "make a new identity on it");
  }
  if (!vouches_for(sibling.fingerprint) && vouched_.size() >= limits::siblings) {
    return fail(Errc::too_large, "too many devices are linked", "retire those that are gone");
  }
  owner_ = self.fingerprint;
  forget(sibling.fingerprint);
  vouched_.push_back(std::move(sibling));
  std::ranges::sort(vouched_, {}, &Sibling::fingerprint);
  return {};
}

void OwnRoster::retire(const sealing::OwnIdentity& self, const Fingerprint& fingerprint) {
  if (has_retired(fingerprint)) return;
  owner_ = self.fingerprint;
  retired_.push_back(fingerprint);
  forget(retired_.back());
  if (retired_.size() > limits::retirements) retired_.erase(retired_.begin());
}

void OwnRoster::stop_vouching(const Fingerprint& fingerprint) {
  const auto found = std::ranges::find(vouched_, fingerprint, &Sibling::fingerprint);
  if (found == vouched_.end()) return;
  retired_by_sibling_.push_back(std::move(*found));
  vouched_.erase(found);
}

bool OwnRoster::vouches_for(const Fingerprint& fingerprint) const {
  return std::ranges::contains(vouched_, fingerprint, &Sibling::fingerprint);
}

bool OwnRoster::has_retired(const Fingerprint& fingerprint) const {
  return std::ranges::contains(retired_, fingerprint);
}

Roster OwnRoster::as_told() const {
  Roster roster{.retired = retired_};
  std::ranges::sort(roster.retired);
  for (const Sibling& sibling : vouched_) roster.vouched.push_back(sibling.fingerprint);
  return roster;
}

void OwnRoster::forget(const Fingerprint& fingerprint) {
  const auto is_it = [&](const Sibling& sibling) { return sibling.fingerprint == fingerprint; };
  std::erase_if(vouched_, is_it);
  std::erase_if(retired_by_sibling_, is_it);
}

}  // namespace pqwrap::siblings

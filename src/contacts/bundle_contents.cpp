#include "contacts/bundle_contents.hpp"

#include <limits>

#include "base/limits.hpp"
#include "wire/name.hpp"
#include "wire/record.hpp"

namespace pqwrap::contacts {
namespace {

constexpr std::uint8_t follows_default = 2;
constexpr unsigned proved_mark = 1;
constexpr unsigned ousted_mark = 2;
constexpr unsigned removed_mark = 4;

Result<std::uint8_t> read_at_most(wire::Reader& reader, std::size_t highest) {
  const std::uint8_t value = TRY(reader.u8());
  if (value > highest) return reader.reject("has a value that is out of range");
  return value;
}

Result<siblings::Fingerprints> read_fingerprints(wire::Reader& outer) {
  wire::Reader reader(TRY(outer.sized(outer.remaining())), "the link bundle");
  siblings::Fingerprints list;
  while (reader.remaining() > 0) {
    const sealing::Fingerprint next = TRY(reader.array<32>());
    if (!list.empty() && next <= list.back()) return reader.reject("has keys out of order");
    list.push_back(next);
  }
  return list;
}

void write_fingerprints(wire::RecordWriter& writer, const siblings::Fingerprints& list) {
  writer.varint(list.size() * std::tuple_size_v<sealing::Fingerprint>);
  for (const sealing::Fingerprint& fingerprint : list) writer.bytes(fingerprint);
}

Result<std::optional<BundledDevice>> read_bundled_device(wire::Reader& reader) {
  wire::Reader identity(TRY(reader.sized(reader.remaining())), "a key in the link bundle");
  wire::Reader prekey(TRY(reader.sized(reader.remaining())), "a prekey in the link bundle");
  std::optional<BundledDevice> device;
  if (identity.remaining() > 0) {
    device = {.identity = TRY(sealing::PublicIdentity::read(identity))};
    if (prekey.remaining() > 0) {
      device->prekey = TRY(sealing::Prekey::read(prekey, device->identity.kem));
    }
  }
  TRY(identity.finish());
  TRY(prekey.finish());
  return device;
}

Result<KeyFacts> read_key_facts(wire::Reader& reader) {
  KeyFacts key{.fingerprint = TRY(reader.array<32>())};
  TRY(wire::read_field(reader, key.own));
  TRY(wire::read_field(reader, key.lent));
  key.depth = TRY(read_at_most(reader, limits::vouch_chain));
  const unsigned marks = TRY(read_at_most(reader, proved_mark | ousted_mark | removed_mark));
  key.proved = (marks & proved_mark) != 0;
  key.ousted = (marks & ousted_mark) != 0;
  key.removed = (marks & removed_mark) != 0;
  key.vouched_by = TRY(read_fingerprints(reader));
  key.retired_by = TRY(read_fingerprints(reader));
  return key;
}

void write_key(wire::RecordWriter& writer, const KeyFacts& key, const BundledContact& contact) {
  const unsigned marks = (key.proved ? proved_mark : 0) | (key.ousted ? ousted_mark : 0) |
                         (key.removed ? removed_mark : 0);
  writer.bytes(key.fingerprint).u8(std::to_underlying(key.own)).u8(std::to_underlying(key.lent));
  writer.u8(key.depth).u8(static_cast<std::uint8_t>(marks));
  write_fingerprints(writer, key.vouched_by);
  write_fingerprints(writer, key.retired_by);
  if (!key.has_identity) {
    writer.sized({}).sized({});
    return;
  }
  const BundledDevice& device = contact.devices.at(key.fingerprint);
  writer.sized(device.identity.encode()).sized(device.prekey ? device.prekey->encode() : Bytes());
}

Result<BundledContact> read_bundled_contact(wire::Reader& reader) {
  BundledContact contact{.name = std::string(text_of(TRY(reader.sized(limits::name_size))))};
  if (contact.name.empty() || !wire::is_valid_name(contact.name)) {
    return reader.reject("has a name that is not plain text");
  }
  const std::uint8_t policy = TRY(read_at_most(reader, follows_default));
  if (policy != follows_default) contact.policy = static_cast<Policy>(policy);
  const bool disputed = TRY(read_at_most(reader, 1)) == 1;
  wire::Writer(contact.signal).bytes(TRY(reader.sized(reader.remaining())));

  std::vector<KeyFacts> keys;
  for (std::size_t left = TRY(reader.u8()); left > 0; --left) {
    KeyFacts key = TRY(read_key_facts(reader));
    if (!keys.empty() && key.fingerprint <= keys.back().fingerprint) {
      return reader.reject("has keys out of order");
    }
    if (std::optional<BundledDevice> device = TRY(read_bundled_device(reader))) {
      if (device->identity.fingerprint() != key.fingerprint) {
        return reader.reject("has a key under another's fingerprint");
      }
      key.has_identity = true;
      contact.devices.emplace(key.fingerprint, std::move(*device));
    }
    keys.push_back(std::move(key));
  }
  contact.lineage = Lineage(std::move(keys), disputed);
  return contact;
}

}  // namespace

Result<BundleContents> BundleContents::parse(ByteView plaintext) {
  wire::Reader reader(plaintext, "the link bundle");
  const auto read_sibling = [&]() -> Result<siblings::Sibling> {
    return siblings::Sibling::parse(TRY(reader.sized(reader.remaining())));
  };
  BundleContents contents{.maker = TRY(read_sibling())};
  for (std::size_t left = TRY(read_at_most(reader, limits::siblings)); left > 0; --left) {
    contents.siblings.push_back(TRY(read_sibling()));
  }
  for (std::size_t left = TRY(read_at_most(reader, limits::retirements)); left > 0; --left) {
    contents.retired.push_back(TRY(reader.array<32>()));
  }
  contents.default_policy = static_cast<Policy>(TRY(read_at_most(reader, 1)));
  contents.rekey_interval = TRY(reader.u32());
  for (std::uint32_t left = TRY(reader.varint()); left > 0; --left) {
    contents.contacts.push_back(TRY(read_bundled_contact(reader)));
  }
  TRY(reader.finish());
  return contents;
}

Result<crypto::SecretBytes> BundleContents::encode() const {
  crypto::SecretBytes plaintext;
  wire::RecordWriter writer(plaintext);
  writer.sized(maker.encode()).u8(static_cast<std::uint8_t>(siblings.size()));
  for (const siblings::Sibling& sibling : siblings) writer.sized(sibling.encode());
  writer.u8(static_cast<std::uint8_t>(retired.size()));
  for (const sealing::Fingerprint& fingerprint : retired) writer.bytes(fingerprint);
  writer.u8(std::to_underlying(default_policy)).u32(rekey_interval).varint(contacts.size());

  for (const BundledContact& contact : contacts) {
    const std::vector<KeyFacts>& keys = contact.lineage.keys();
    if (keys.size() > std::numeric_limits<std::uint8_t>::max()) {
      return fail(Errc::too_large, "a contact has had too many keys for a link bundle");
    }
    writer.sized(bytes_of(contact.name));
    writer.u8(contact.policy ? std::to_underlying(*contact.policy) : follows_default);
    writer.u8(contact.lineage.is_disputed() ? 1 : 0).sized(contact.signal);
    writer.u8(static_cast<std::uint8_t>(keys.size()));
    for (const KeyFacts& key : keys) write_key(writer, key, contact);
  }
  return plaintext;
}

}  // namespace pqwrap::contacts

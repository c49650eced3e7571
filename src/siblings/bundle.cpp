#include "siblings/bundle.hpp"

#include "base/limits.hpp"
#include "crypto/aead.hpp"
#include "crypto/hedge.hpp"
#include "crypto/label.hpp"
#include "wire/type.hpp"
#include "wire/writer.hpp"

namespace pqwrap::siblings {
namespace {

using crypto::label;
using BundleKey = crypto::Secret<struct BundleRole>;

constexpr std::size_t salt_size = std::tuple_size_v<crypto::Nonce>;

BundleKey bundle_key(const sealing::Fingerprint& recipient, ByteView header,
                     const crypto::SharedSecret& secret) {
  return crypto::derive<BundleKey>(crypto::sha256({label("bundle"), recipient, header}),
                                   {secret.expose()});
}

crypto::Aead bundle_cipher(const BundleKey& key, const crypto::Nonce& salt) {
  return crypto::Aead(crypto::derive<crypto::AeadKey>(key.expose(), {label("key"), salt}));
}

}  // namespace

Result<BundleHeader> BundleHeader::read(wire::Reader& reader) {
  TRY(wire::expect_type(reader, wire::Type::link_bundle));
  BundleHeader header{.address = TRY(sealing::Address::read(reader))};
  header.encapsulation = TRY(reader.bytes(crypto::ciphertext_size(header.address.kem)));
  header.plaintext_size = TRY(reader.u32());
  if (header.plaintext_size > limits::bundle_plaintext) {
    return reader.reject("is too long", Errc::too_large);
  }
  header.bytes = reader.consumed();
  return header;
}

std::size_t BundleHeader::bundle_size() const {
  return bytes.size() + salt_size + plaintext_size + crypto::tag_size;
}

Result<Bytes> seal_bundle(const sealing::Addressee& to, ByteView plaintext,
                          const crypto::Random& random) {
  if (plaintext.size() > limits::bundle_plaintext) {
    return fail(Errc::too_large, "there are too many contacts for a link bundle");
  }
  const crypto::Encapsulation encapsulation =
      to.key.encapsulate(crypto::hedged_random({to.fingerprint}, plaintext, random));
  Bytes header;
  wire::Writer(header)
      .u8(std::to_underlying(wire::Type::link_bundle))
      .bytes(sealing::Address::of(to).encode())
      .bytes(encapsulation.ciphertext)
      .u32(static_cast<std::uint32_t>(plaintext.size()));
  const BundleKey key = bundle_key(to.fingerprint, header, encapsulation.secret);
  // As in a frame, a generator that repeats itself must not repeat a key and nonce.
  const auto salt = crypto::mac<salt_size>(key.expose(), {label("salt"), plaintext});

  Bytes bundle = header;
  const crypto::MutableBytes ciphertext =
      wire::Writer(bundle).bytes(salt).space(plaintext.size() + crypto::tag_size);
  bundle_cipher(key, salt).seal(salt, {header}, {plaintext}, ciphertext);
  return bundle;
}

Result<crypto::SecretBytes> open_bundle(const sealing::OwnIdentity& self, ByteView bundle) {
  wire::Reader reader(bundle, "the link bundle");
  const BundleHeader header = TRY(BundleHeader::read(reader));
  if (!header.address.check(self)) {
    return fail(Errc::wrong_recipient, "the link bundle was made for another device",
                "give it to the device whose card it was made from");
  }
  const crypto::Nonce salt = TRY(reader.array<salt_size>());
  const ByteView ciphertext = TRY(reader.bytes(header.plaintext_size + crypto::tag_size));
  TRY(reader.finish());

  const BundleKey key =
      bundle_key(self.fingerprint, header.bytes, TRY(self.key.decapsulate(header.encapsulation)));
  crypto::SecretBytes plaintext(header.plaintext_size);
  if (!bundle_cipher(key, salt).open(salt, {header.bytes}, ciphertext, plaintext)) {
    return fail(Errc::authentication_failed,
                "the link bundle was changed on its way, or was made for another device",
                "make it again");
  }
  return plaintext;
}

std::string link_number(const sealing::Fingerprint& recipient, ByteView bundle) {
  return sealing::safety_digits(crypto::sha256({label("link number"), recipient, bundle}));
}

}  // namespace pqwrap::siblings

#include "seal/sealed.hpp"

#include "base/limits.hpp"
#include "crypto/aead.hpp"
#include "crypto/hedge.hpp"
#include "crypto/label.hpp"
#include "seal/hpke.hpp"
#include "wire/type.hpp"
#include "wire/writer.hpp"

namespace pqwrap::sealing {
namespace {

void write_header(Bytes& out, const Address& address) {
  wire::Writer(out).u8(std::to_underlying(wire::Type::sealed)).bytes(address.encode());
}

// The context carries one message, so its nonce is the base nonce.
struct HpkeContext {
  HpkeContext(const hpke::KeySchedule& schedule, const crypto::SharedSecret& secret) {
    schedule.run(secret.expose(), key.writable(), nonce);
  }

  crypto::AeadKey key;
  crypto::Nonce nonce{};
};

}  // namespace

Result<SealedMessage> SealedMessage::parse(ByteView bytes) {
  wire::Reader reader(bytes, "the message");
  TRY(wire::expect_type(reader, wire::Type::sealed));
  SealedMessage message{.address = TRY(Address::read(reader))};
  message.encapsulation = TRY(reader.bytes(crypto::ciphertext_size(message.address.kem)));
  message.ciphertext = TRY(reader.bytes(std::max(reader.remaining(), crypto::tag_size)));
  TRY(check_one_shot_size(message.ciphertext.size() - crypto::tag_size));
  return message;
}

hpke::KeySchedule schedule_for(Kem kem, const Fingerprint& recipient) {
  Bytes info;
  wire::Writer(info).bytes(crypto::label("sealed"));
  write_header(info, {.kem = kem, .hint = hint_of(recipient)});
  wire::Writer(info).bytes(recipient);
  return {hpke::Suite::of(kem), info};
}

Result<Bytes> seal_message(const Addressee& to, ByteView plaintext, const Binding& binding) {
  TRY(check_one_shot_size(plaintext.size()));
  const crypto::Encapsulation encapsulation =
      to.key.encapsulate(crypto::hedged_random({to.fingerprint, binding.bytes()}, plaintext));

  Bytes message;
  message.reserve(1 + Address::size + encapsulation.ciphertext.size() + plaintext.size() +
                  crypto::tag_size);
  wire::Writer writer(message);
  write_header(message, Address::of(to));
  const HpkeContext context(to.sealing, encapsulation.secret);
  writer.bytes(encapsulation.ciphertext);
  crypto::Aead(context.key)
      .seal(context.nonce, {binding.bytes()}, {plaintext},
            writer.space(plaintext.size() + crypto::tag_size));
  return message;
}

template <class Plaintext>
Result<Plaintext> open_sealed(const OwnIdentity& self, const SealedMessage& message,
                              const Binding& binding) {
  TRY(message.address.check(self));  // So its header is the one in our key schedule.
  const crypto::SharedSecret secret = TRY(self.key.decapsulate(message.encapsulation));
  const HpkeContext context(self.sealing, secret);
  Plaintext plaintext(message.ciphertext.size() - crypto::tag_size);
  if (!crypto::Aead(context.key)
           .open(context.nonce, {binding.bytes()}, message.ciphertext, plaintext)) {
    return not_authentic();
  }
  return plaintext;
}

template Result<Bytes> open_sealed(const OwnIdentity&, const SealedMessage&, const Binding&);
template Result<crypto::SecretBytes> open_sealed(const OwnIdentity&, const SealedMessage&,
                                                 const Binding&);

Result<> check_one_shot_size(std::size_t plaintext_size) {
  if (plaintext_size <= limits::one_shot_plaintext) return {};
  return fail(Errc::too_large, "the message is too long for the one-shot form");
}

}  // namespace pqwrap::sealing

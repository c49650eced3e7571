#include "session/keys.hpp"

#include "crypto/label.hpp"
#include "seal/sealed.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {
namespace {

using crypto::derive;
using crypto::Hmac;
using crypto::label;

crypto::Aead frame_cipher(Hmac message_key, const Salt& salt) {
  return crypto::Aead(message_key.derive<crypto::AeadKey>({label("key"), salt}));
}

void step(Chain& chain, Hmac chain_key) {
  chain.key = chain_key.derive<ChainKey>({label("next")});
  ++chain.next.counter;
}

}  // namespace

MessageKey Chain::take_key() {
  Hmac chain_key(key.expose());
  auto message_key = chain_key.derive<MessageKey>({label("message")});
  step(*this, std::move(chain_key));
  return message_key;
}

void Chain::skip() { step(*this, Hmac(key.expose())); }

Epoch::Epoch(const EpochSecret& secret, std::uint32_t number, Role our_role)
    : root(derive<RootKey>(secret.expose(), {label("root")})) {
  const Position start{
      .epoch = {.number = number, .check = crypto::mac<3>(secret.expose(), {label("check")})}};
  ours = {.next = start, .key = derive<ChainKey>(secret.expose(), {label("initiator chain")})};
  theirs = {.next = start, .key = derive<ChainKey>(secret.expose(), {label("responder chain")})};
  if (our_role == Role::responder) std::swap(ours, theirs);
}

void encrypt_frame(Bytes& message, const MessageKey& key, const sealing::Binding& binding,
                   ByteView extensions, ByteView content, const crypto::Random& random) {
  const auto fresh = crypto::Secret<struct SaltRole>::random(random);
  const std::size_t associated_size = message.size();
  const auto ad_size =
      wire::big_endian(static_cast<std::uint32_t>(associated_size + binding.bytes().size()));
  Hmac message_key(key.expose());
  const Salt salt = message_key.mac<std::tuple_size_v<Salt>>(
      {label("salt"), fresh.expose(), ad_size, message, binding.bytes(), extensions, content});

  const crypto::MutableBytes ciphertext = wire::Writer(message).bytes(salt).space(
      extensions.size() + content.size() + crypto::tag_size);
  frame_cipher(std::move(message_key), salt)
      .seal(salt, {ByteView(message).first(associated_size), binding.bytes()},
            {extensions, content}, ciphertext);
}

Result<Payload> Payload::decrypt(const Message& message, const MessageKey& key,
                                 const sealing::Binding& binding) {
  Payload payload(message.ciphertext.size() - crypto::tag_size);
  if (!frame_cipher(Hmac(key.expose()), message.salt)
           .open(message.salt, {message.associated, binding.bytes()}, message.ciphertext,
                 payload.bytes_)) {
    return sealing::not_authentic();
  }
  wire::Reader reader(payload.bytes_, "the message's payload");
  if (message.header.has_extensions) payload.extensions_ = TRY(Extensions::read(reader));
  payload.content_ = reader.rest();
  TRY(sealing::check_one_shot_size(payload.content_.size()));
  return payload;
}

RiderTag rider_tag(const LinkKey& key, Role sender, ByteView covered) {
  return crypto::mac<rider_tag_size>(
      key.expose(), {label("rider"), std::array{std::to_underlying(sender)}, covered});
}

Result<> verify_rider(const LinkKey& key, Role sender, const Rider& rider) {
  if (!crypto::equal(rider_tag(key, sender, rider.covered), rider.tag))
    return sealing::not_authentic();
  return {};
}

}  // namespace pqwrap::session

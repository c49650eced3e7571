#include "session/handshake.hpp"

#include "crypto/label.hpp"
#include "wire/writer.hpp"

namespace pqwrap::session {
namespace {

using crypto::derive;
using crypto::label;
using crypto::SharedSecret;

// T0 and K0: what the responder's identity key alone gives.
class OuterStep {
 public:
  OuterStep(const sealing::Fingerprint& responder, ByteView outer,
            const SharedSecret& identity_secret)
      : transcript_(crypto::sha256({label("opening"), responder, outer})),
        key_(derive<OuterKey>(transcript_, {identity_secret.expose()})) {}

  // Its key encrypts one intro only, so the nonce is zero.
  [[nodiscard]] crypto::Aead intro_cipher() const {
    return crypto::Aead(derive<crypto::AeadKey>(key_.expose(), {label("intro")}));
  }

  [[nodiscard]] FirstStep finish(ByteView intro) const {
    const crypto::Digest transcript = crypto::sha256({label("step 1"), transcript_, intro});
    return {.transcript = transcript, .key = derive<HandshakeKey>(transcript, {key_.expose()})};
  }

 private:
  using OuterKey = crypto::Secret<struct OuterRole>;

  crypto::Digest transcript_;
  OuterKey key_;
};

SessionId id_of(const FirstStep& step) { return crypto::prefix<8>(step.transcript); }

LinkKey link_key_of(ByteView secret) { return derive<LinkKey>(secret, {label("link")}); }

// The initiator's chain of epoch 0. Without a prekey, the last two are empty.
Chain first_chain(const FirstStep& step, ByteView prekey_secret, ByteView prekey) {
  const auto secret =
      derive<EpochSecret>(step.key.expose(), {label("first"), prekey_secret, prekey});
  return Epoch(secret, 0, Role::initiator).ours;
}

EpochSecret second_step(const FirstStep& step, ByteView reply, const SharedSecret& ratchet_secret,
                        const SharedSecret& initiator_secret) {
  const crypto::Digest transcript = crypto::sha256({label("step 2"), step.transcript, reply});
  return derive<EpochSecret>(
      transcript, {step.key.expose(), ratchet_secret.expose(), initiator_secret.expose()});
}

struct Opening {
  ByteView identity_ciphertext;
  std::optional<sealing::PrekeyId> prekey;
  ByteView prekey_ciphertext;
  ByteView outer;
  ByteView sealed_intro;
};

Result<Opening> parse_opening(const sealing::OwnIdentity& self, ByteView body) {
  wire::Reader reader(body, "the message's opening");
  TRY(TRY(sealing::Address::read(reader)).check(self));
  const std::uint8_t names_prekey = TRY(reader.u8());
  if (names_prekey > 1) return reader.reject("has an invalid flag");

  const std::size_t size = crypto::ciphertext_size(self.identity.kem);
  Opening opening{.identity_ciphertext = TRY(reader.bytes(size))};
  if (names_prekey == 1) {
    opening.prekey = TRY(reader.array<8>());
    opening.prekey_ciphertext = TRY(reader.bytes(size));
  }
  opening.outer = reader.consumed();
  opening.sealed_intro = TRY(reader.bytes(std::max(reader.remaining(), crypto::tag_size)));
  return opening;
}

}  // namespace

Result<Session> initiate(const Parties& parties, const sealing::Prekey* prekey,
                         std::uint32_t rank) {
  const auto responder = TRY(sealing::Addressee::of(parties.peer));
  const crypto::Encapsulation to_identity = parties.encapsulate(responder.key);
  Initiating stage;
  wire::Writer body(stage.opening);
  body.bytes(sealing::Address::of(responder).encode())
      .u8(prekey != nullptr ? 1 : 0)
      .bytes(to_identity.ciphertext);

  std::optional<crypto::Encapsulation> to_prekey;
  if (prekey != nullptr) {
    to_prekey = parties.encapsulate(TRY(crypto::PublicKey::parse(parties.peer.kem, prekey->key)));
    stage.prekey = {.id = prekey->id(), .expires = prekey->expires};
    body.bytes(stage.prekey->id).bytes(to_prekey->ciphertext);
  }
  const OuterStep outer(responder.fingerprint, stage.opening, to_identity.secret);

  stage.ratchet_key = crypto::KemSeed::random(parties.random);
  Bytes intro = parties.self.identity.encode();
  wire::Writer(intro)
      .bytes(crypto::PrivateKey(parties.our_kem(), stage.ratchet_key).public_bytes())
      .u32(rank);
  outer.intro_cipher().seal({}, {}, {intro}, body.space(intro.size() + crypto::tag_size));
  stage.first_step = outer.finish(intro);

  Chain chain = to_prekey ? first_chain(stage.first_step, to_prekey->secret.expose(), prekey->key)
                          : first_chain(stage.first_step, {}, {});
  Session session{.id = id_of(stage.first_step), .role = Role::initiator, .rank = rank};
  session.link_key = link_key_of(stage.first_step.key.expose());
  session.ratchet = Ratchet({}, std::move(chain), 0, Waiting{});
  session.stage = std::move(stage);
  return session;
}

Result<Invitation> Invitation::read(const sealing::OwnIdentity& self, const Prekeys& prekeys,
                                    const Rider& opening) {
  const Opening parts = TRY(parse_opening(self, opening.body));
  const OuterStep outer(self.fingerprint, parts.outer,
                        TRY(self.key.decapsulate(parts.identity_ciphertext)));
  Bytes intro(parts.sealed_intro.size() - crypto::tag_size);
  if (!outer.intro_cipher().open({}, {}, parts.sealed_intro, intro))
    return sealing::not_authentic();

  Invitation invitation;
  invitation.first_step_ = outer.finish(intro);
  if (id_of(invitation.first_step_) != opening.session) return sealing::not_authentic();
  TRY(verify_rider(link_key_of(invitation.first_step_.key.expose()), Role::initiator, opening));
  TRY(invitation.read_intro(intro));

  if (!parts.prekey) {
    invitation.first_chain_ = first_chain(invitation.first_step_, {}, {});
  } else if (const OwnPrekey* ours = prekeys.find(*parts.prekey)) {
    const crypto::PrivateKey key(self.identity.kem, ours->seed);
    const SharedSecret secret = TRY(key.decapsulate(parts.prekey_ciphertext));
    invitation.first_chain_ =
        first_chain(invitation.first_step_, secret.expose(), key.public_bytes());
    invitation.prekey_ = ours->id;
  }
  return invitation;
}

Result<> Invitation::read_intro(ByteView intro) {
  wire::Reader reader(intro, "the message's intro");
  initiator_ = TRY(sealing::PublicIdentity::read(reader));
  const ByteView key = TRY(reader.bytes(crypto::public_key_size(initiator_.kem)));
  ratchet_key_ = TRY(crypto::PublicKey::parse(initiator_.kem, key));
  rank_ = TRY(reader.u32());
  return reader.finish();
}

Result<Session> Invitation::respond(const Parties& parties, std::uint32_t lowest_rank) const {
  const crypto::Encapsulation to_ratchet = parties.encapsulate(*ratchet_key_);
  const crypto::Encapsulation to_initiator =
      parties.encapsulate(TRY(sealing::Addressee::of(initiator_)).key);
  Session session{
      .id = id_of(first_step_), .role = Role::responder, .rank = std::max(rank_, lowest_rank)};
  Responding stage;
  wire::Writer(stage.reply)
      .u32(session.rank)
      .bytes(to_ratchet.ciphertext)
      .bytes(to_initiator.ciphertext);

  const EpochSecret secret =
      second_step(first_step_, stage.reply, to_ratchet.secret, to_initiator.secret);
  Epoch epoch(secret, 1, Role::responder);
  session.stage = std::move(stage);
  session.first_content_allowed = prekey_.has_value();
  session.link_key = link_key_of(secret.expose());
  session.ratchet = Ratchet(std::move(epoch.root), std::move(epoch.ours), 0, Waiting{});
  session.inbox = Inbox(first_chain_.transform(&Chain::clone));
  session.inbox.expect(std::move(epoch.theirs));
  session.announcements.peer_has = prekey_;
  return session;
}

Result<Session> take_reply(const sealing::OwnIdentity& self, const Session& initiating,
                           const Rider& reply) {
  const auto& stage = std::get<Initiating>(initiating.stage);
  const std::size_t size = crypto::ciphertext_size(self.identity.kem);
  wire::Reader reader(reply.body, "the message's reply");
  const std::uint32_t rank = TRY(reader.u32());
  const crypto::PrivateKey ratchet_key(self.identity.kem, stage.ratchet_key);
  const SharedSecret ratchet_secret = TRY(ratchet_key.decapsulate(TRY(reader.bytes(size))));
  const SharedSecret initiator_secret = TRY(self.key.decapsulate(TRY(reader.bytes(size))));
  TRY(reader.finish());

  const EpochSecret secret =
      second_step(stage.first_step, reply.body, ratchet_secret, initiator_secret);
  Session session{.id = initiating.id, .role = Role::initiator, .rank = rank, .stage = Confirmed{}};
  session.link_key = link_key_of(secret.expose());
  TRY(verify_rider(session.link_key, Role::responder, reply));

  Epoch epoch(secret, 1, Role::initiator);
  session.ratchet = Ratchet(std::move(epoch.root), std::move(epoch.ours),
                            initiating.ratchet.position().counter, Due{});
  session.inbox.expect(std::move(epoch.theirs));
  return session;
}

}  // namespace pqwrap::session

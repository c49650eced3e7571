// A peer that holds the right keys, and breaks the protocol's rules.
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

class Rogue : public TwoParties {
 protected:
  static constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();

  static session::Link link_of(const Party& party, const Party& peer) {
    return must(party.core().read([&](device::Transaction& transaction) {
             return transaction.sessions.load(peer.core().self().fingerprint);
           }))
        .link;
  }
  static std::vector<session::Session>& sessions_in(session::Link& link) {
    return std::get<0>(session::Link::fields(link));
  }

  session::Parties with_bob(const sealing::OwnIdentity& self) {
    return {.self = self, .peer = bob.core().self().identity, .random = random};
  }
  session::Session opening_by(const sealing::OwnIdentity& self, std::uint32_t rank = 1) {
    return must(session::initiate(with_bob(self), nullptr, rank));
  }

  // Its frame is in no session, so that only the rider can be checked.
  static Bytes rider_alone(const session::Session& opened, std::uint8_t tag_damage = 0) {
    Bytes message = session::Header{}.encode(1);
    wire::Writer writer(message);
    writer.u8(1).bytes(opened.id).sized(std::get<session::Initiating>(opened.stage).opening);
    writer.bytes(session::rider_tag(opened.link_key, opened.role, message));
    message.back() ^= tag_damage;
    writer.bytes(session::Salt{}).bytes(Bytes(crypto::tag_size));
    return message;
  }

  Bytes frame_in(session::Session& ours, const session::Extensions& extensions,
                 std::string_view text = "text") {
    Bytes message = session::Header{.session = ours.id,
                                    .sender = ours.role,
                                    .has_extensions = true,
                                    .position = ours.ratchet.position(),
                                    .previous = ours.ratchet.previous()}
                        .encode(0);
    session::encrypt_frame(message, ours.ratchet.take_key(), binding, extensions.encode(),
                           bytes_of(text), random);
    return message;
  }

  Result<session::Sent> send_on(session::Link link, ByteView content = {}) {
    const auto prekey = session::OwnPrekey::from_seed(Kem::ml_kem_768, {}, clocks->now);
    return std::move(link).send(with_bob(alice.core().self()),
                                {.content = content, .binding = binding, .our_prekey = prekey},
                                nullptr, clocks->now);
  }

  // Bob keeps the earlier ones. His first answer is lost, since its frame is still in the last.
  void start_another_session() {
    must(alice->reset("bob"));
    say(alice, bob);
    alice.read(bob.wrap(alice, ""));
    converse();
  }

  const crypto::Random random = crypto::fill_random;
  const sealing::Binding binding = must(sealing::Binding::for_message({}));
};

TEST_F(Rogue, AnOpeningWithAWrongTagStartsNoSession) {
  const auto before = bob.state();
  EXPECT_EQ(bob.read(rider_alone(opening_by(alice.core().self()), 1)), "[authentication_failed]");
  EXPECT_EQ(bob.state(), before);
  EXPECT_EQ(bob.read(rider_alone(opening_by(alice.core().self()))), "[unknown_session]");
  EXPECT_EQ(bob.count(store::Table::session_ids), 1U);
}

TEST_F(Rogue, AnOpeningHasOneEncoding) {
  session::Session flagged = opening_by(alice.core().self());
  std::get<session::Initiating>(flagged.stage).opening.at(3) = 2;
  EXPECT_EQ(bob.read(rider_alone(flagged)), "[malformed]");

  // The identity's key runs on into a whole intro, so the real rest comes as extra bytes.
  sealing::OwnIdentity wordy(Kem::ml_kem_768, crypto::KemSeed::random(), "");
  wire::Writer(wordy.identity.key).u8(0).bytes(wordy.key.public_bytes()).u32(1);
  EXPECT_EQ(bob.read(rider_alone(opening_by(wordy))), "[malformed]");
}

TEST_F(Rogue, AReplyHasOneEncoding) {
  const Bytes body(4 + (2 * crypto::ciphertext_size(Kem::ml_kem_768)) + 1);
  EXPECT_EQ(outcome(session::take_reply(alice.core().self(), opening_by(alice.core().self()),
                                        {.body = body})),
            "malformed");
}

TEST_F(Rogue, APrekeyAndItsIdHaveOneEncoding) {
  converse();
  session::Link link = link_of(alice, bob);
  session::Session& hers = sessions_in(link).at(0);
  Bytes prekey = sealing::Prekey{.key = alice.core().self().identity.key}.encode();
  EXPECT_EQ(bob.read(frame_in(hers, {.prekey = prekey, .acknowledged = Bytes(8)})), "text");
  prekey.push_back(0);
  EXPECT_EQ(bob.read(frame_in(hers, {.prekey = prekey})), "[malformed]");
  EXPECT_EQ(bob.read(frame_in(hers, {.acknowledged = Bytes(9)})), "[malformed]");
}

TEST_F(Rogue, ASpentCounterSendsNoMore) {
  converse();
  session::Link link = link_of(alice, bob);
  sessions_in(link).at(0).ratchet =
      session::Ratchet({}, {.next = {.counter = largest - 1}}, 0, session::Waiting{});
  EXPECT_EQ(outcome(send_on(must(send_on(std::move(link))).link)), "too_large");
}

TEST_F(Rogue, ALinkSendsNoMoreThanItsPeerTakes) {
  converse();
  EXPECT_EQ(outcome(send_on(link_of(alice, bob), Bytes(max_one_shot_size + 1))), "too_large");
}

TEST_F(Rogue, TheHighestRankDoesNotWrapAround) {
  converse();
  session::Link link = link_of(alice, bob);
  sessions_in(link).at(0).rank = largest;
  link.repair();
  link = must(send_on(std::move(link))).link;
  EXPECT_EQ(sessions_in(link).at(1).rank, largest);
}

TEST_F(Rogue, UnansweredOpeningsAreBounded) {
  for (std::size_t round = 0; round <= limits::sessions_per_state; ++round) {
    clocks->pass(limits::card_life);
    alice.add(bob);
    alice.wrap(bob, "for each new card");
  }
  session::Link link = link_of(alice, bob);
  EXPECT_EQ(sessions_in(link).size(), limits::sessions_per_state);
}

TEST_F(Rogue, ConfirmedSessionsAreBounded) {
  for (std::size_t round = 0; round <= limits::sessions_per_state; ++round) {
    start_another_session();
  }
  session::Link link = link_of(bob, alice);
  EXPECT_EQ(sessions_in(link).size(), limits::sessions_per_state);
}

TEST_F(Rogue, AReplacedSessionBringsNoPrekey) {
  converse();
  session::Link old = link_of(alice, bob);
  start_another_session();
  const auto before = must(bob->contact("alice")).devices[0].prekey_expires;
  const Bytes planted = sealing::Prekey{.key = alice.core().self().identity.key}.encode();
  EXPECT_EQ(bob.read(frame_in(sessions_in(old).at(0), {.prekey = planted})), "text");
  EXPECT_EQ(must(bob->contact("alice")).devices[0].prekey_expires, before);
}

TEST_F(Rogue, PushingOutAnOpeningMakesUsOfferOurOwn) {
  converse();
  const auto offers_after_one_more = [&] {
    EXPECT_EQ(bob.read(rider_alone(opening_by(alice.core().self()))), "[unknown_session]");
    const Bytes next = bob.wrap(alice, "");
    return must(session::Message::parse(next)).opening() != nullptr;
  };
  for (std::size_t kept = 0; kept < limits::sessions_per_state; ++kept) {
    EXPECT_FALSE(offers_after_one_more());
  }
  EXPECT_TRUE(offers_after_one_more());
}

TEST_F(Rogue, AnOpeningDoesNotTakeOverAnotherPeersSessionId) {
  session::Session opened = opening_by(alice.core().self());
  // A real collision would take 2^64 tries, so the index is made to show one.
  must(bob.core().write([&](device::Transaction& transaction) -> Result<> {
    constexpr auto index = store::Table::session_ids;
    TRY(transaction.records.put(index, session::SessionId{}, alice.core().self().fingerprint));
    return transaction.records.put(index, opened.id, sealing::Fingerprint{1});
  }));
  EXPECT_EQ(bob.read(rider_alone(opened)), "[unknown_session]");
  const auto owner =
      bob.core().read([&](auto& transaction) { return transaction.sessions.peer_of(opened.id); });
  EXPECT_EQ(must(owner), sealing::Fingerprint{1});
}

TEST_F(Rogue, AFirstMessagesExtensionsAreNotEvenRead) {
  session::Session opened = opening_by(alice.core().self());
  bob.read(rider_alone(opened));
  EXPECT_EQ(bob.read(frame_in(opened, {.prekey = Bytes(1)}, "")), "");
}

TEST_F(Rogue, AFrameOfNoKnownSessionAsksForNoHandshake) {
  converse();
  Bytes message = session::Header{}.encode(1);
  wire::Writer(message).u8(2).bytes(
      must(session::Message::parse(alice.wrap(bob, ""))).header.session);
  wire::Writer(message).u8(0).bytes(Bytes(16 + 12 + 16));
  EXPECT_EQ(bob.read(message), "[unknown_session]");
  const Bytes next = bob.wrap(alice, "");
  EXPECT_EQ(must(session::Message::parse(next)).opening(), nullptr);
}

}  // namespace
}  // namespace pqwrap::testing

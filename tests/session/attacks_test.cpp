// Forgers and damage.
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using session::Message;

class Attacks : public TwoParties {
 protected:
  // Alice's name and public key, without her private key.
  sealing::OwnIdentity posing_as_alice() {
    sealing::OwnIdentity forger(Kem::ml_kem_768, crypto::KemSeed::random(), "");
    forger.identity = alice.core().self().identity;
    return forger;
  }

  sealing::Prekey bobs_prekey() {
    return must(bob.core().write(
                    [](auto& transaction) { return transaction.messenger.prekeys().card(); }))
        .prekey;
  }

  // A first message to Bob, whose frame holds whatever it is given.
  Bytes first_message(const sealing::OwnIdentity& sender, const sealing::Prekey* prekey,
                      ByteView content, ByteView extensions = {}) {
    auto opened = must(session::initiate(
        {.self = sender, .peer = bob.core().self().identity, .random = random}, prekey, 1));
    const session::Header header{.session = opened.id,
                                 .has_extensions = !extensions.empty(),
                                 .position = opened.ratchet.position()};
    Bytes message = header.encode(1);
    wire::Writer(message).u8(1).bytes(opened.id).sized(
        std::get<session::Initiating>(opened.stage).opening);
    wire::Writer(message).bytes(session::rider_tag(opened.link_key, opened.role, message));
    session::encrypt_frame(message, opened.ratchet.take_key(), binding, extensions, content,
                           random);
    return message;
  }

  Bytes forged_opening() {
    const auto prekey = bobs_prekey();
    return first_message(posing_as_alice(), &prekey, bytes_of("forged"));
  }

  const crypto::Random random = crypto::fill_random;
  const sealing::Binding binding = must(sealing::Binding::for_message({}));
};

std::map<std::string, std::string> apart_from_sessions(const Party& party) {
  auto state = party.state();
  std::erase_if(state, [](const auto& record) { return record.first.starts_with("66/"); });
  return state;
}

TEST_F(Attacks, ADamagedMessageChangesNoKeyAtAnyStage) {
  for (int step = 0; step < 6; ++step) {
    auto [from, to] = step % 2 == 0 ? std::pair(&alice, &bob) : std::pair(&bob, &alice);
    const Bytes message = from->wrap(*to, "genuine");
    const Snapshot start = to->snapshot();
    const auto before = to->state();
    const auto rest = apart_from_sessions(*to);
    // Every byte near either end, and a spread of those between.
    for (std::size_t index = 0; index < message.size();
         index += index < 40 || index + 90 > message.size() ? 1 : 29) {
      SCOPED_TRACE("step " + std::to_string(step) + ", byte " + std::to_string(index));
      const Result<Opened> opened = (*to)->open(flipped(message, index));
      ASSERT_FALSE(opened);
      ASSERT_EQ(std::to_underlying(opened.error().code) / 100, 1);
      ASSERT_FALSE((*to)->open(ByteView(message).first(index)));
      if (opened.error().code != Errc::out_of_step) {
        ASSERT_EQ(to->state(), before);
        continue;
      }
      // That one asks for a new handshake, and does no more.
      ASSERT_EQ(apart_from_sessions(*to), rest);
      ASSERT_EQ(to->read(message), "genuine");
      to->restart(start);
    }
    EXPECT_EQ(to->read(message, {.context = bytes_of("other")}), "[authentication_failed]");
    EXPECT_EQ(to->read(message), "genuine");
  }
}

TEST_F(Attacks, AForgedOpeningIsUnconfirmedAndDrawsNoContent) {
  converse();
  const auto genuine = must(Message::parse(bob.wrap(alice, ""))).header.session;
  for (int index = 0; index < 40; ++index) {
    EXPECT_EQ(must(bob->open(forged_opening())).trust, Trust::unconfirmed);
    const Bytes next = bob.wrap(alice, "secret");
    EXPECT_EQ(must(Message::parse(next)).header.session, genuine);
    EXPECT_EQ(alice.read(next), "secret");
  }
  EXPECT_LE(bob.count(store::Table::session_ids),
            limits::ended_sessions + limits::sessions_per_state + 2);
  converse();
}

TEST_F(Attacks, AmongRivalOpeningsContentGoesOnlyInOurOwn) {
  say(alice, bob);
  must(bob->open(forged_opening()));
  say(bob, alice);
  converse();
}

TEST_F(Attacks, AForgerCannotTakeTheReply) {
  const auto forger = posing_as_alice();
  const session::Parties parties{
      .self = forger, .peer = bob.core().self().identity, .random = random};
  const auto prekey = bobs_prekey();
  auto sent = must(
      session::Link().send(parties, {.binding = binding, .our_prekey = {}}, &prekey, clocks->now));
  must(bob->open(sent.message));
  const Bytes reply = bob.wrap(alice, "for alice");
  EXPECT_EQ(
      outcome(std::move(sent.link).receive(parties, must(Message::parse(reply)), binding, nullptr)),
      "authentication_failed");
}

TEST_F(Attacks, AForgedPingConfirmsNothing) {
  const Bytes opening = forged_opening();
  must(bob->open(opening));
  Bytes ping = session::Header{}.encode(1);
  wire::Writer(ping)
      .u8(3)
      .bytes(must(Message::parse(opening)).header.session)
      .u8(0)
      .bytes(Bytes(16 + 12 + 16));
  EXPECT_EQ(bob.read(ping), "[unknown_session]");
  EXPECT_FALSE(must(bob->contact("alice")).devices[0].confirmed);
}

TEST_F(Attacks, AReplayedFirstMessageRestartsNothing) {
  const Bytes first = alice.wrap(bob, "once");
  must(bob->open(first));
  converse();
  const auto before = bob.state();
  EXPECT_EQ(bob.read(first), "[already_opened]");
  EXPECT_EQ(bob.state(), before);

  must(bob->reset("alice"));
  EXPECT_EQ(bob.read(first), "[already_opened]");
  must(bob->remove("alice"));
  EXPECT_EQ(bob.read(first), "[unknown_session]");
  EXPECT_EQ(bob.count(store::Table::session_ids), 0U);
}

TEST_F(Attacks, APrekeyTakesOnlySoManyOpenings) {
  must(bob.core().write([](device::Transaction& transaction) -> Result<> {
    auto prekeys = TRY(transaction.messenger.prekeys().load());
    prekeys.all.at(0).openings = limits::openings_per_prekey - 1;
    return transaction.records.put(store::Table::prekeys, {}, prekeys);
  }));
  EXPECT_EQ(bob.read(forged_opening()), "forged");
  EXPECT_EQ(bob.read(alice.wrap(bob, "too many")), "[unknown_prekey]");
  EXPECT_EQ(bob.count(store::Table::openings), 1U);
  say(bob, alice);
  converse();
}

TEST_F(Attacks, AnOpeningWithoutAPrekeyMayCarryNoContent) {
  EXPECT_EQ(bob.read(first_message(alice.core().self(), nullptr, bytes_of("x"))), "[malformed]");
  EXPECT_EQ(bob.read(first_message(alice.core().self(), nullptr, {})), "");
}

TEST_F(Attacks, AnOpeningInOurOwnNameIsRefused) {
  EXPECT_EQ(bob.read(first_message(bob.core().self(), nullptr, {})), "[own_message]");
}

TEST_F(Attacks, AFirstMessagePlantsNoPrekey) {
  const auto before = must(bob->contact("alice")).devices[0].prekey_expires;
  sealing::Prekey planted = bobs_prekey();
  planted.expires += std::chrono::days(9);
  const Bytes value = planted.encode();
  must(bob->open(first_message(posing_as_alice(), nullptr, {},
                               session::Extensions{.prekey = value}.encode())));
  EXPECT_EQ(must(bob->contact("alice")).devices[0].prekey_expires, before);
}

TEST_F(Attacks, AnOpeningCannotRideOnAnotherPeersMessage) {
  Party carol("carol", clocks);
  carol.add(bob);
  bob.add(carol);
  converse();
  say(bob, carol);
  auto opened = must(session::initiate(
      {.self = carol.core().self(), .peer = bob.core().self().identity, .random = random}, nullptr,
      1));
  Bytes message = must(Message::parse(alice.wrap(bob, ""))).header.encode(1);
  message[12] ^= 1U;
  wire::Writer(message).u8(1).bytes(opened.id).sized(
      std::get<session::Initiating>(opened.stage).opening);
  wire::Writer(message)
      .bytes(session::rider_tag(opened.link_key, opened.role, message))
      .bytes(Bytes(12 + 16));
  const auto before = bob.state();
  EXPECT_EQ(bob.read(message), "[authentication_failed]");
  EXPECT_EQ(bob.state(), before);
}

TEST_F(Attacks, AnOpeningMustBearItsOwnSessionId) {
  auto opened = must(session::initiate(
      {.self = alice.core().self(), .peer = bob.core().self().identity, .random = random}, nullptr,
      1));
  const session::SessionId chosen{1, 2, 3};
  Bytes message = session::Header{.session = chosen}.encode(1);
  wire::Writer(message).u8(1).bytes(chosen).sized(
      std::get<session::Initiating>(opened.stage).opening);
  wire::Writer(message)
      .bytes(session::rider_tag(opened.link_key, opened.role, message))
      .bytes(Bytes(12 + 16));
  EXPECT_EQ(bob.read(message), "[authentication_failed]");
}

TEST_F(Attacks, AForgedCounterCostsBoundedWork) {
  converse();
  say(alice, bob);
  session::Header header = must(Message::parse(alice.wrap(bob, ""))).header;
  const auto forged = [&](std::uint32_t ahead) {
    session::Header changed = header;
    changed.position.counter += ahead;
    Bytes message = changed.encode(0);
    message.resize(message.size() + 12 + 16);
    return bob.read(message);
  };
  EXPECT_EQ(forged(limits::counter_gap), "[authentication_failed]");
  EXPECT_EQ(forged(limits::counter_gap + 1), "[out_of_step]");
  EXPECT_EQ(forged(4000000000), "[out_of_step]");
  converse();
}

TEST_F(Attacks, ASnapshotWithItsRandomnessNeverRepeatsANonce) {
  converse();
  const Snapshot snapshot = alice.snapshot();
  const auto salt_for = [&](std::string_view text, std::string_view context) {
    alice.restart(snapshot);
    alice.use_random(seeded_random(1));
    const Bytes message = must(alice->wrap("bob", bytes_of(text), bytes_of(context)));
    return must(Message::parse(message)).salt;
  };
  EXPECT_EQ(salt_for("one", ""), salt_for("one", ""));
  EXPECT_NE(salt_for("one", ""), salt_for("two", ""));
  EXPECT_NE(salt_for("one", "a"), salt_for("one", "b"));
}

}  // namespace
}  // namespace pqwrap::testing

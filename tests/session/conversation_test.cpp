// Two honest sides, and a network that only delays and loses.
#include <random>

#include "session/message.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using std::chrono::days;

class Conversation : public TwoParties {
 protected:
  // The mean of the bytes added to 1,000 messages. Alice sends where `hers` says so.
  double mean_overhead(bool (*hers)(int)) {
    std::size_t added = 0;
    for (int index = 0; index < 1000; ++index) {
      auto [from, to] = hers(index) ? std::pair(&alice, &bob) : std::pair(&bob, &alice);
      const Bytes message = from->wrap(*to, "hello");
      EXPECT_EQ(to->read(message), "hello");
      added += message.size() - 5;
    }
    RecordProperty("mean_bytes_added", std::to_string(static_cast<double>(added) / 1000));
    return static_cast<double>(added) / 1000;
  }

  static std::uint32_t epoch_of(const Bytes& message) {
    return must(session::Message::parse(message)).header.position.epoch.number;
  }
};

TEST_F(Conversation, RekeysForEveryPairOfKems) {
  for (const Kem hers : all_kems) {
    for (const Kem his : all_kems) {
      alice = Party("alice", clocks, hers);
      bob = Party("bob", clocks, his);
      alice.add(bob);
      bob.add(alice);
      converse(7);
      EXPECT_EQ(epoch_of(alice.wrap(bob, "")), 5U);
    }
  }
}

TEST_F(Conversation, AlternatingAddsAtMost850Bytes) {
  EXPECT_LE(mean_overhead([](int index) { return index % 2 == 0; }), 850);
}

TEST_F(Conversation, NineToOneAddsAtMost450Bytes) {
  converse();
  EXPECT_LE(mean_overhead([](int index) { return index % 10 != 0; }), 450);
}

TEST_F(Conversation, OneWayAddsAtMost64BytesWhereverItStarts) {
  say(alice, bob);
  say(bob, alice);
  for (int turn = 0; turn < 6; ++turn) {
    const Snapshot hers = alice.snapshot();
    const Snapshot his = bob.snapshot();
    EXPECT_LE(mean_overhead([](int) { return true; }), 64) << turn;
    alice.restart(hers);
    bob.restart(his);
    turn % 2 == 0 ? say(alice, bob) : say(bob, alice);
  }
}

TEST_F(Conversation, ARekeyIntervalSavesBytes) {
  must(alice->set_rekey_interval(50));
  must(bob->set_rekey_interval(50));
  converse();
  EXPECT_LE(mean_overhead([](int index) { return index % 2 == 0; }), 95);
  EXPECT_GE(epoch_of(alice.wrap(bob, "")), 18U);
}

TEST_F(Conversation, SurvivesTwentyFiveThousandLostMessages) {
  converse();
  std::vector<Bytes> lost;
  lost.reserve(25000);
  for (int index = 0; index < 25000; ++index)
    lost.push_back(alice.wrap(bob, std::to_string(index)));
  say(alice, bob);
  converse(4);
  std::vector<std::size_t> late(2000);
  std::ranges::iota(late, 23000);
  std::ranges::shuffle(late, std::mt19937(late.size()));
  for (const std::size_t index : late) ASSERT_EQ(bob.read(lost[index]), std::to_string(index));
  EXPECT_EQ(bob.read(lost[25000 - limits::skipped_keys - 1]), "[out_of_step]");
}

TEST_F(Conversation, AMessageLostAtTheEndOfAnEpochOpensLate) {
  converse(1);
  say(alice, bob);
  const Bytes late = alice.wrap(bob, "late");
  converse(4);
  EXPECT_EQ(bob.read(late), "late");
  EXPECT_EQ(bob.read(late), "[already_opened]");
}

TEST_F(Conversation, AnUnansweredOfferIsRepeatedWithBackoff) {
  converse(1);
  std::vector<int> large;
  for (int index = 1; index <= 400; ++index) {
    if (alice.wrap(bob, "").size() > 1000) large.push_back(index);
  }
  EXPECT_EQ(large, (std::vector{1, 2, 4, 8, 16, 32, 64, 128, 256, 384}));
}

TEST_F(Conversation, RecognisesTheLastTwoThousandDuplicatesAndStopsGrowing) {
  converse();
  std::vector<Bytes> sent;
  while (sent.size() < 2200) must(bob->open(sent.emplace_back(alice.wrap(bob, ""))));
  const auto before = bob.state();
  for (const std::size_t age : {1U, 33U, 2048U})
    EXPECT_EQ(bob.read(sent[sent.size() - age]), "[already_opened]");
  EXPECT_EQ(bob.state(), before);
  EXPECT_EQ(bob.read(sent[0]), "[out_of_step]");
  EXPECT_EQ(bob.count(store::Table::digests), 64U);
}

TEST_F(Conversation, OurOwnMessagesAreNamedAsSuch) {
  EXPECT_EQ(alice.read(alice.wrap(bob, "opening")), "[own_message]");
  converse();
  EXPECT_EQ(bob.read(bob.wrap(alice, "later")), "[own_message]");
}

TEST_F(Conversation, AMessageForAnotherDeviceSaysSo) {
  Party carol("carol", clocks);
  EXPECT_EQ(carol.read(alice.wrap(bob, "opening")), "[wrong_recipient]");
  converse();
  EXPECT_EQ(carol.read(alice.wrap(bob, "later")), "[unknown_session]");
}

TEST_F(Conversation, AFirstMessageMayWaitThirtyDaysPastTheCardsLastDay) {
  clocks->pass(days(60) - std::chrono::seconds(1));
  const Bytes message = alice.wrap(bob, "slow");
  Party too_late = bob.copy(bob.snapshot());
  clocks->pass(days(30));
  EXPECT_EQ(bob.read(message), "slow");
  EXPECT_EQ(bob.count(store::Table::openings), 1U);

  clocks->pass(days(3));
  EXPECT_EQ(too_late.read(message), "[unknown_prekey]");
  must(bob->expire_keys());
  EXPECT_EQ(bob.count(store::Table::openings), 0U);
}

TEST_F(Conversation, AnExpiredCardCarriesNoContent) {
  alice.wrap(bob, "never delivered");
  clocks->pass(days(60));
  must(alice->expire_keys());
  must(alice->card());
  const auto before = alice.state();
  EXPECT_EQ(outcome(alice->wrap("bob", bytes_of("secret"))), "card_expired");
  EXPECT_EQ(alice.state(), before);
  EXPECT_EQ(bob.read(must(alice->seal("bob", bytes_of("sealed")))), "sealed");

  Party refreshed = alice.copy(alice.snapshot());
  refreshed.add(bob);
  EXPECT_EQ(bob.copy(bob.snapshot()).read(refreshed.wrap(bob, "new card")), "new card");

  say(alice, bob, "");
  say(bob, alice);
  say(alice, bob, "secret");
}

TEST_F(Conversation, CardsRotateAndMayBeLongLived) {
  const std::string first = must(bob->card());
  clocks->pass(days(29));
  EXPECT_EQ(must(bob->card()), first);
  clocks->pass(days(1));
  EXPECT_NE(must(bob->card()), first);

  const std::string published = must(bob->card(days(700)));
  EXPECT_EQ(must(bob->card(days(700))), published);
  EXPECT_NE(must(bob->card()), published);
  EXPECT_EQ(outcome(bob->card(days(3651))), "invalid_argument");
  clocks->pass(days(700));
  must(alice->add_contact("bob", published));
  say(alice, bob);

  for (int index = 1; index < 24; ++index) must(bob->card(days(40 * index)));
  EXPECT_EQ(outcome(bob->card(days(3000))), "too_large");
}

TEST_F(Conversation, OnceConfirmedOnlyASessionBringsANewPrekey) {
  converse();
  const auto known_expiry = [&] { return must(alice->contact("bob")).devices[0].prekey_expires; };
  const auto old = known_expiry();
  clocks->pass(days(40));
  alice.add(bob);
  must(alice->reset("bob"));
  alice.add(bob);
  EXPECT_EQ(known_expiry(), old);

  must(bob->reset("alice"));
  converse();
  EXPECT_EQ(known_expiry(), clocks->now + days(60));
  clocks->pass(days(59));
  alice.lose_sessions();
  say(alice, bob);
}

TEST_F(Conversation, ALateFrameDoesNotBringBackAnOldPrekey) {
  converse(1);
  const Bytes late = alice.wrap(bob, "announces the old one");
  clocks->pass(days(40));
  say(alice, bob);
  must(bob->open(late));
  EXPECT_EQ(must(bob->contact("alice")).devices[0].prekey_expires, clocks->now + days(60));
}

}  // namespace
}  // namespace pqwrap::testing

#include "signal/limits.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

Bytes card_of(Client& client) {
  return card_in(client.send_to({.account = "anyone", .device = 1}, say("/pqwrap")));
}

// A receipt from `from` that carries `card`.
void show(Client& to, const Address& from, const Bytes& card) {
  to.take_stock(from, with_additions(receipt(), {.card = card}));
}

TEST_F(Friends, UnderAutoALaterDeviceIsPinnedWithAMarkThatSurvivesRedelivery) {
  Client laptop("Laptop", bob_id, 3);
  alice.hold = true;
  laptop.meet(alice);
  const Copy sent = laptop.send_to(alice, say());
  EXPECT_EQ(alice.take(laptop, sent).text(), under(texts::new_key));
  EXPECT_EQ(alice.take(laptop, sent).text(), under(texts::new_key));
  now() += limits::announcement;
  EXPECT_EQ(laptop.tell(alice, say()).text(), secret);
  EXPECT_EQ(alice.contact("bob").devices.size(), 2U);
}

TEST_F(Friends, ALaterDeviceThatNeverWritesIsAnnouncedAllTheSame) {
  Client("Listener", bob_id, 3).tell(alice, receipt());
  now() += limits::announcement;
  EXPECT_EQ(bob.tell(alice, say()).text(), under(texts::new_key));
  EXPECT_EQ(bob.tell(alice, data(reaction())).outcome, Outcome::wrapped);
  now() += limits::announcement;
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
}

TEST_F(Friends, TheMarkIsNotSpentOnAMessageThatNobodySees) {
  Client changed("Bob", bob_id);
  changed.meet(alice);
  changed.tell(alice, transcript(carol_id, body() + timestamp(1)));
  changed.tell(alice, data(body() + timestamp(2) + in_group()));
  EXPECT_EQ(changed.tell(alice, say()).text(), under(texts::new_key));
  EXPECT_EQ(changed.tell(alice, edit(body())).outcome, Outcome::refused);
  EXPECT_EQ(changed.tell(alice, data(deletion())).outcome, Outcome::refused);

  alice.accept(changed);
  EXPECT_EQ(changed.tell(alice, say(secret, 2000)).text(), secret);
  const Bytes correction = field(11, number_field(1, 2000) + field(2, body()));
  EXPECT_EQ(changed.tell(alice, correction).outcome, Outcome::wrapped);
}

TEST_F(Friends, ANewKeyDoesNotShedItsMarkByMoving) {
  Client intruder("Laptop", bob_id, 3);
  intruder.meet(alice);
  intruder.address.device = 4;
  intruder.tell(alice, receipt());
  show(alice, {.account = std::string(bob_id), .device = 3}, card_of(bob));
  EXPECT_EQ(intruder.tell(alice, say()).text(), under(texts::new_key));
}

TEST_F(Friends, UnderAutoAChangedKeyIsPinnedAndTheOldOneRetired) {
  Client changed("Bob", bob_id);
  const std::string both = std::string(texts::unprotected) + " " + std::string(texts::new_key);
  EXPECT_EQ(changed.tell(alice, say()).text(), under(both));
  EXPECT_EQ(alice.trust_in(bob), Trust::changed);
  EXPECT_EQ(outcome(bob.device.open(must(alice.device.seal("bob", say())))), "wrong_recipient");
  EXPECT_EQ(alice.tell(changed, receipt()).outcome, Outcome::wrapped);

  EXPECT_EQ(bob.tell(alice, say()).text(), under(texts::new_key));
  alice.require("bob");
  show(alice, bob.address, card_of(changed));
  EXPECT_EQ(alice.send_to(bob, say()).code(), "identity_changed");
}

TEST_F(Friends, AKeyThatTheUserApprovedIsReplacedOnlyByTheUserAndDoesNotComeBack) {
  alice.accept(bob);
  Client changed("Bob", bob_id);
  changed.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(bob, say()).code(), "identity_changed");

  alice.accept(changed);
  EXPECT_NE(bob.tell(alice, say()).text(), secret);
  EXPECT_FALSE(bob.take(alice, alice.send_to(bob, receipt())).trust);
  EXPECT_NE(alice.trust_in(bob), Trust::pinned);
}

TEST_F(Friends, AFirstUseKeyCannotMoveInOnAnApprovedOne) {
  Client laptop("Laptop", bob_id, 3);
  laptop.meet(alice);
  laptop.tell(alice, say());
  now() += limits::announcement;
  alice.accept(bob);
  show(alice, bob.address, card_of(laptop));
  EXPECT_EQ(alice.send_to(bob, say()).code(), "identity_changed");
}

TEST_F(Strangers, AFirstUseKeyBesideAnApprovedOneReadsAndSaysNothingOutsideSignal) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  Client intruder("Laptop", bob_id, 3);
  intruder.meet(alice);
  bob.meet(alice);
  const auto reads = [&](const Result<Bytes>& message) {
    return outcome(intruder.device.open(*message)) == "ok";
  };
  const auto speaks = [&] {
    return outcome(
        alice.device.open(must(intruder.device.wrap("alice", say())), {.from = "robert"}));
  };
  EXPECT_EQ(alice.trust_in(intruder), Trust::changed);
  EXPECT_FALSE(reads(must(alice.device.wrap("robert", say()))));
  EXPECT_FALSE(reads(must(alice.device.seal("robert", say()))));
  EXPECT_EQ(speaks(), "untrusted_sender");

  alice.accept(intruder);
  EXPECT_TRUE(reads(must(alice.device.wrap("robert", say()))));
  EXPECT_EQ(speaks(), "ok");
}

TEST_F(Friends, AFirstUseDeviceDoesNotSpeakForAVerifiedContact) {
  Client laptop("Laptop", bob_id, 3);
  laptop.meet(alice);
  laptop.tell(alice, say());
  now() += limits::announcement;
  alice.verify(bob);
  const Copy copy = laptop.tell(alice, say());
  EXPECT_EQ(copy.text(), under(texts::unconfirmed));
  EXPECT_EQ(copy.trust, Trust::changed);
  EXPECT_EQ(laptop.tell(alice, edit(body())).outcome, Outcome::refused);
  alice.accept(laptop);
  EXPECT_EQ(laptop.tell(alice, say()).text(), secret);
}

struct Strict : Friends, ::testing::WithParamInterface<std::string_view> {
  Strict() {
    if (GetParam() == "verified") alice.verify(bob);
    if (GetParam() == "required") alice.require("bob");
    if (GetParam() == "bound") bob.require("alice");
    if (GetParam() == "grouped") alice.require(group_id());
    bob.tell(alice, GetParam() == "grouped" ? say_in_group() : say());
  }
};

INSTANTIATE_TEST_SUITE_P(Why, Strict,
                         ::testing::Values("verified", "required", "bound", "grouped"));

TEST_P(Strict, AFurtherDeviceWaitsToBeAccepted) {
  Client laptop("Laptop", bob_id, 3);
  laptop.meet(alice);
  EXPECT_EQ(alice.trust_in(laptop), Trust::changed);
  EXPECT_NE(alice.send_to(laptop, say()).outcome, Outcome::wrapped);
  EXPECT_EQ(laptop.tell(alice, say()).text(), under(texts::unconfirmed));
  EXPECT_EQ(alice.send_to(bob, say()).outcome, Outcome::wrapped);

  alice.accept(laptop);
  EXPECT_EQ(alice.tell(laptop, say()).text(), secret);
  EXPECT_EQ(laptop.tell(alice, say()).text(), secret);
}

TEST_P(Strict, AChangedKeyStopsSendingUntilAccepted) {
  Client changed("Bob", bob_id);
  changed.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(bob, say()).code(), "identity_changed");
  EXPECT_EQ(alice.tell(changed, receipt()).outcome, Outcome::stock);

  alice.accept(changed);
  EXPECT_EQ(alice.trust_in(bob), std::nullopt);
  alice.meet(changed);
  EXPECT_EQ(alice.tell(changed, say()).text(), secret);
}

TEST_P(Strict, RemovingAChangedKeyResumesSending) {
  Client first("Bob", bob_id);
  Client second("Bob", bob_id);
  first.tell(alice, receipt());
  second.tell(alice, receipt());
  EXPECT_EQ(alice.trust_in(first), std::nullopt);
  must(alice.device.remove("bob", second.fingerprint()));
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Friends, AWaitingKeysRequireCannotBePushedAside) {
  alice.verify(bob);
  Client laptop("Laptop", bob_id, 3);
  laptop.meet(alice);
  laptop.require("alice");
  laptop.tell(alice, say());
  show(alice, laptop.address, card_of(carol));
  EXPECT_EQ(alice.send_to(bob.phone(), say()).outcome, Outcome::withheld);
}

TEST_F(Strangers, OurOwnDevicesAlwaysWait) {
  Client laptop("Laptop", alice_id, 3);
  laptop.meet(alice);
  EXPECT_EQ(alice.trust_in(laptop), Trust::changed);
  EXPECT_EQ(alice.send_to(laptop, transcript(bob_id, body())).outcome, Outcome::stock);
  alice.accept(laptop);
  EXPECT_EQ(alice.send_to(laptop, transcript(bob_id, body())).outcome, Outcome::wrapped);
}

TEST_F(Friends, OnceOneIsVerifiedRequireWrapsOnlyForVettedDevices) {
  Client laptop("Laptop", bob_id, 3);
  laptop.meet(alice);
  laptop.tell(alice, say("announced"));
  now() += limits::announcement;
  alice.verify(bob);
  EXPECT_EQ(alice.send_to(laptop, say()).outcome, Outcome::wrapped);
  alice.require("bob");
  EXPECT_EQ(alice.send_to(laptop, say()).outcome, Outcome::withheld);
  EXPECT_EQ(laptop.tell(alice, data(body() + timestamp(2))).text(), under(texts::unconfirmed));
  alice.accept(laptop);
  EXPECT_EQ(alice.send_to(laptop, say()).outcome, Outcome::wrapped);
}

TEST_F(Friends, ARelinkedDeviceKeepsItsKey) {
  alice.require("bob");
  bob.address.device = 5;
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Friends, ASwappedCardBesideAGoodFrameIsIgnored) {
  alice.require("bob");
  EXPECT_EQ(alice.take(bob, with_card(bob.send_to(alice, say()), card_of(carol))).text(), secret);
  EXPECT_EQ(alice.contact("bob").devices.size(), 1U);
}

TEST_F(Strangers, AFirstFrameStandsInForAStrippedCard) {
  alice.tell(bob, receipt());
  alice.take(bob, with_card(bob.send_to(alice, receipt()), {}));
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Strangers, DamagedCardsAndOurOwnAreIgnored) {
  Bytes damaged = card_of(bob);
  damaged[100] ^= 1U;
  show(alice, bob.address, damaged);
  show(alice, bob.address, card_of(alice));
  EXPECT_TRUE(alice.contact(bob_id).devices.empty());
}

TEST_F(Friends, AnAccountsDevicesAreBounded) {
  for (std::uint32_t number = 3; number < 4 + limits::devices_per_contact; ++number) {
    Client("Another", bob_id, number).tell(alice, receipt());
  }
  EXPECT_EQ(alice.contact("bob").devices.size(), limits::devices_per_contact);
}

TEST_F(Friends, ACardTakesNoOthersNameOrAddress) {
  Client("BOB", carol_id).tell(alice, receipt());
  EXPECT_EQ(alice.contact("bob").address, bob_id);
  EXPECT_TRUE(alice.contact(carol_id).name.starts_with("BOB "));

  Client(alice_id, "mallory").tell(carol, receipt());
  EXPECT_EQ(outcome(carol.device.contact(alice_id)), "unknown_contact");
}

TEST_F(Strangers, ACardAddedByHandJoinsOnceASessionProvesIt) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  must(alice.device.verify("robert", bob.fingerprint()));
  alice.require("robert");
  bob.tell(alice, receipt());
  EXPECT_EQ(alice.contact("robert").address, "");

  alice.tell(bob, receipt());
  EXPECT_EQ(bob.tell(alice, say()).trust, Trust::verified);
  const Contact joined = alice.contact(bob_id);
  EXPECT_EQ(joined.name, "Robert");
  EXPECT_EQ(joined.policy, Policy::require);
  EXPECT_EQ(must(alice.device.contacts()).size(), 1U);
}

TEST_F(Strangers, AHandshakeEndsThoughAPastedFirstMessageWasNeverAnswered) {
  alice.hold = bob.hold = true;
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  must(bob.device.add_contact(alice_id, must(alice.device.card())));
  must(alice.device.open(must(bob.device.wrap(alice_id, say()))));
  // Bob's frames go on in the pasted session, which has proved nothing at either address.
  for (int round = 0; round < 2; ++round) bob.meet(alice);
  EXPECT_EQ(bob.tell(alice, say()).trust, Trust::pinned);
  EXPECT_EQ(alice.contact("robert").address, bob_id);
}

TEST_F(Strangers, AJoinKeepsARequireThatIsTheDefault) {
  must(alice.device.set_default_policy(Policy::require));
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  alice.relax("robert");
  bob.meet(alice);
  EXPECT_EQ(alice.contact("robert").address, bob_id);
  EXPECT_EQ(alice.contact("robert").policy, Policy::require);
}

TEST_F(Strangers, AHandAddedCardWhereCardsWaitJoinsOnceAccepted) {
  Client laptop("Laptop", alice_id, 3);
  must(alice.device.add_contact("laptop", must(laptop.device.card())));
  must(alice.device.verify("laptop", laptop.fingerprint()));
  laptop.meet(alice);
  const std::vector<Stranger> waiting = must(alice.device.strangers());
  ASSERT_EQ(waiting.size(), 1U);
  EXPECT_EQ(waiting.front().claims, "my devices");
  EXPECT_EQ(outcome(alice.device.accept(laptop.fingerprint(), "laptop")), "ok");
  EXPECT_EQ(outcome(alice.device.accept(laptop.fingerprint(), "another")), "identity_in_use");

  must(alice.device.accept(laptop.fingerprint(), "my devices"));
  laptop.meet(alice);
  EXPECT_EQ(alice.send_to(laptop, transcript(bob_id, body())).trust, Trust::verified);
  EXPECT_EQ(outcome(alice.device.contact("laptop")), "unknown_contact");
  EXPECT_TRUE(must(alice.device.strangers()).empty());
}

TEST_F(Strangers, AHandAddedKeyKeepsItsSessionsWhenStrangersPushItOffTheList) {
  Client laptop("Laptop", alice_id, 3);
  must(alice.device.add_contact("laptop", must(laptop.device.card())));
  must(laptop.device.add_contact("alice", must(alice.device.card())));
  must(laptop.device.open(must(alice.device.wrap("laptop", say()))));
  must(alice.device.open(must(laptop.device.wrap("alice", say()))));
  show(alice, laptop.address, card_of(laptop));
  now() += std::chrono::seconds(1);
  const std::string card = must(alice.device.card());
  for (std::size_t count = 0; count < limits::strangers; ++count) {
    Device stranger = Client::new_device("Stranger");
    must(stranger.add_contact("alice", card));
    must(alice.device.open(must(stranger.wrap("alice", say()))));
  }
  EXPECT_TRUE(alice.contact("laptop").devices.front().confirmed);
}

TEST_F(Strangers, ShowingAnothersCardJoinsNothing) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  show(alice, carol.address, card_of(bob));
  // Carol passes the frame on to its real owner.
  EXPECT_EQ(bob.take(alice, alice.send_to(carol, say())).code(), "authentication_failed");
  EXPECT_EQ(alice.contact("robert").address, "");
  EXPECT_TRUE(alice.contact(carol_id).devices.empty());
}

TEST_F(Friends, AHandAddedKeyCannotPushIntoARequiredConversation) {
  must(alice.device.add_contact("Carol", must(carol.device.card())));
  alice.require("bob");
  carol.address = {.account = std::string(bob_id), .device = 3};
  carol.meet(alice);
  EXPECT_EQ(alice.send_to(carol, say()).outcome, Outcome::withheld);
}

TEST_F(Strangers, WhoeverShowsACardFirstCannotShutItsOwnerOut) {
  show(alice, carol.address, card_of(bob));
  bob.meet(alice);
  EXPECT_EQ(alice.contact("bob").address, bob_id);
  EXPECT_EQ(alice.trust_in(bob), Trust::pinned);
  EXPECT_TRUE(alice.contact(carol_id).devices.empty());

  show(alice, carol.address, card_of(bob));
  EXPECT_EQ(alice.send_to(carol, say()).outcome, Outcome::stock);
}

TEST_F(Strangers, NorByShowingItsKeyUnderAnotherName) {
  auto renamed = must(sealing::Card::parse(card_of(bob)));
  renamed.identity.name = "Mallory";
  show(alice, carol.address, renamed.encode());
  bob.meet(alice);
  EXPECT_EQ(alice.trust_in(bob), Trust::pinned);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
  EXPECT_TRUE(alice.contact(carol_id).devices.empty());
}

TEST_F(Strangers, ACardCanBeAddedUnderAServiceId) {
  must(alice.device.add_contact(bob_id, must(bob.device.card())));
  bob.meet(alice);
  EXPECT_EQ(alice.contact(bob_id).address, bob_id);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

}  // namespace
}  // namespace pqwrap::signal

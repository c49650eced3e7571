// A thief of the desktop links and retires devices too.
#include "linking/family.hpp"

namespace pqwrap::testing {
namespace {

class Thief : public Family {
 protected:
  Thief() {
    introduce(desktop, laptop);
    must(bob->take_news());
  }

  void expect_dispute() {
    EXPECT_EQ(outcome(bob->wrap("alice", bytes_of("secret"))), "identity_changed");
    EXPECT_EQ(outcome(bob->seal("alice", bytes_of("secret"))), "identity_changed");
    EXPECT_TRUE(must(bob->vouches()).at(0).disputed);
    EXPECT_EQ(bob.read(laptop.wrap(bob, "hello"), {.from = "alice"}), "[untrusted_sender]");
  }

  // After which the thief goes on trying, to no effect.
  void settle_for_laptop() {
    must(bob->verify("alice", laptop.fingerprint()));
    EXPECT_EQ(tell(desktop), "changed");
    (void)bob->open(accomplice->wrap("bob", {}).value_or(Bytes()));
    EXPECT_EQ(tell(laptop), "verified");
    EXPECT_TRUE(reaches(laptop));
    EXPECT_FALSE(reaches(desktop));
    EXPECT_FALSE(reaches(accomplice));
  }

  Party accomplice{"accomplice", clocks};
};

TEST_F(Thief, ARetiredDeviceVouchesForNobody) {
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  link_devices(desktop, accomplice);
  tell(desktop);
  EXPECT_EQ(trust(accomplice), "absent");
  EXPECT_TRUE(reaches(laptop));
}

TEST_F(Thief, WhatItVouchedForGoesWithItThroughAnyChain) {
  Party second = party("second");
  introduce(desktop, accomplice);
  introduce(accomplice, second);
  EXPECT_TRUE(reaches(second));
  must(bob->take_news());

  must(laptop->retire(desktop.fingerprint()));
  EXPECT_EQ(tell(laptop), "verified");
  EXPECT_EQ(news(), (Lines{"dropped accomplice by laptop", "dropped second by laptop",
                           "retired desktop by laptop"}));
  for (Party* device : {&desktop, &accomplice, &second}) {
    EXPECT_EQ(tell(*device), "changed");
    EXPECT_FALSE(reaches(*device));
  }
  EXPECT_TRUE(reaches(laptop));
}

TEST_F(Thief, AStaleBundleDoesNotBringBackWhatARemovedKeyVouchedFor) {
  introduce(desktop, accomplice);
  Party second = party("bob's second");
  link_devices(bob, second);
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  must(bob->remove("alice", desktop.fingerprint()));
  link_devices(second, bob);
  EXPECT_FALSE(reaches(accomplice));
  EXPECT_TRUE(reaches(laptop));
}

TEST_F(Thief, AKeyThatLosesItsVoucherIsNotReportedAsVouchedFor) {
  introduce(desktop, accomplice);
  must(bob->add_contact("alice", must(accomplice->card())));
  must(bob->take_news());
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  EXPECT_EQ(trust(accomplice), "pinned");
  EXPECT_EQ(news(), (Lines{"retired desktop by laptop"}));
}

TEST_F(Thief, TwoThatRetireEachOtherStopSendingIfTheOwnerIsFirst) {
  must(laptop->retire(desktop.fingerprint()));
  must(desktop->retire(laptop.fingerprint()));
  tell(laptop);
  tell(desktop);
  expect_dispute();
  settle_for_laptop();
}

TEST_F(Thief, TwoThatRetireEachOtherStopSendingIfTheThiefIsFirst) {
  introduce(desktop, accomplice);
  must(desktop->retire(laptop.fingerprint()));
  must(laptop->retire(desktop.fingerprint()));
  tell(desktop);
  must(bob->take_news());
  tell(laptop);
  EXPECT_TRUE(std::ranges::contains(news(), "disputed laptop by laptop"));
  expect_dispute();
  settle_for_laptop();
}

TEST_F(Thief, AnAccompliceCannotTakeTheOwnersPlaceByRetiringTheStolenDevice) {
  introduce(desktop, accomplice);
  must(accomplice->retire(desktop.fingerprint()));
  tell(accomplice);
  must(laptop->retire(desktop.fingerprint()));
  EXPECT_EQ(tell(laptop), "verified");
  EXPECT_FALSE(reaches(accomplice));

  must(accomplice->retire(laptop.fingerprint()));
  tell(accomplice);
  expect_dispute();
  settle_for_laptop();
}

TEST_F(Thief, AfterADisputeTheVerifiedDeviceBringsBackItsOwnersOthers) {
  Party tablet = party("tablet");
  introduce(laptop, tablet);
  must(laptop->retire(desktop.fingerprint()));
  converse({&laptop});
  ASSERT_TRUE(must(laptop->own_devices()).unheard.empty());
  must(desktop->retire(laptop.fingerprint()));
  tell(desktop);
  must(bob->verify("alice", laptop.fingerprint()));
  ASSERT_FALSE(reaches(tablet));

  converse({&laptop});
  EXPECT_TRUE(reaches(tablet));
  converse({&tablet});
  EXPECT_EQ(tell(tablet), "verified");
  EXPECT_FALSE(reaches(desktop));
}

TEST_F(Thief, OnlyAComparisonEndsADispute) {
  must(laptop->retire(desktop.fingerprint()));
  must(desktop->retire(laptop.fingerprint()));
  tell(laptop);
  tell(desktop);
  EXPECT_EQ(outcome(bob->accept(laptop.fingerprint(), "alice")), "identity_retired");
  must(bob->add_contact("alice", must(accomplice->card())));
  must(bob->reset("alice"));
  EXPECT_EQ(outcome(bob->wrap("alice", {})), "identity_changed");
  EXPECT_EQ(must(bob->safety_numbers("alice")).size(), 3);
  bob.lose_sessions();
  EXPECT_EQ(outcome(bob->seal("alice", {})), "identity_changed");
}

TEST_F(Thief, ALessTrustedKeyCannotQuietlyRetireAVerifiedOne) {
  must(bob->add_contact("alice", must(accomplice->card())));
  accomplice.add(bob);
  converse({&accomplice});
  must(accomplice->link(bytes_of(must(desktop->card()))));
  must(accomplice->retire(desktop.fingerprint()));
  tell(accomplice);
  expect_dispute();
}

TEST_F(Thief, OneContactCannotRetireOrClaimAnothersKey) {
  Party mallory = party("mallory");
  bob.add(mallory);
  mallory.add(bob);
  say(bob, mallory);
  must(mallory->link(bytes_of(must(laptop->card()))));
  must(mallory->link(bytes_of(must(desktop->card()))));
  must(mallory->retire(desktop.fingerprint()));
  say(mallory, bob);
  EXPECT_EQ(must(bob->contact("mallory")).devices.size(), 1);
  EXPECT_EQ(tell(desktop), "verified");
  EXPECT_EQ(tell(laptop), "verified");
  EXPECT_EQ(outcome(bob->add_contact("alice", must(desktop->card()))), "ok");
}

TEST_F(Thief, AVouchForAnotherPersonsCardEarnsNoCreditAndYieldsToTheUser) {
  Party carol = party("carol");
  carol.add(bob);
  must(desktop->link(bytes_of(must(carol->card()))));
  tell(desktop);
  converse({&carol});
  EXPECT_EQ(bob.read(carol.wrap(bob, "hello"), {.from = "alice"}), "[untrusted_sender]");
  EXPECT_EQ(tell(carol), "unconfirmed");

  must(desktop->retire(carol.fingerprint()));
  tell(desktop);
  bob.add(carol);
  EXPECT_EQ(trust(carol), "absent");
  EXPECT_EQ(bob.read(carol.wrap(bob, "hello"), {.from = "carol"}), "hello");
  EXPECT_EQ(trust_of(bob, "carol", carol), "pinned");
}

TEST_F(Thief, AStrangersStatementsCountForNothing) {
  link_devices(desktop, accomplice);
  must(accomplice->retire(desktop.fingerprint()));
  tell(accomplice);
  EXPECT_EQ(trust(desktop), "verified");
  EXPECT_EQ(news(), Lines{});
}

TEST_F(Thief, TheOwnerIsHeardEvenIfHerMessageIsRefused) {
  must(desktop->retire(laptop.fingerprint()));
  tell(desktop);
  must(laptop->retire(desktop.fingerprint()));
  const Bytes message = laptop.wrap(bob, "hello");
  Party reads_streams = bob.copy(bob.snapshot());
  EXPECT_EQ(bob.read(message, {.verified = true}), "[untrusted_sender]");
  expect_dispute();
  EXPECT_EQ(bob.read(message), "hello");

  Bytes plaintext;
  Decryptor stream = must(reads_streams->open_stream({.verified = true}));
  must(stream.update(message, plaintext));
  EXPECT_EQ(outcome(stream.finish(plaintext)), "untrusted_sender");
  EXPECT_EQ(trust_of(reads_streams, "alice", desktop), "changed");
}

}  // namespace
}  // namespace pqwrap::testing

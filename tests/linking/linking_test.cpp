// Linking and retiring, with no thief.
#include "base/limits.hpp"
#include "linking/family.hpp"

namespace pqwrap::testing {
namespace {

class Linking : public Family {};

TEST_F(Linking, ALaptopIsVerifiedBothWaysAndThenRetiresTheFirstDevice) {
  link_devices(desktop, laptop);
  EXPECT_EQ(trust(laptop), "absent");
  tell(desktop);
  EXPECT_EQ(trust(laptop), "verified");

  const Bytes to_both = to_alice("to both");
  EXPECT_EQ(desktop.read(to_both), "to both");
  EXPECT_EQ(laptop.read(to_both), "to both");
  EXPECT_EQ(bob.read(laptop.wrap(bob, "one"), {.from = "alice", .verified = true}), "one");
  EXPECT_EQ(laptop.read(to_alice("two"), {.from = "bob", .verified = true}), "two");
  EXPECT_EQ(news(), Lines{"vouched laptop by desktop"});

  must(laptop->retire(desktop.fingerprint()));
  EXPECT_TRUE(reaches(desktop));
  EXPECT_EQ(tell(laptop), "verified");
  EXPECT_FALSE(reaches(desktop));
  EXPECT_TRUE(reaches(laptop));
  EXPECT_EQ(news(), Lines{"retired desktop by laptop"});

  const Bytes late = desktop.wrap(bob, "late");
  EXPECT_EQ(bob.read(late, {.from = "alice"}), "[untrusted_sender]");
  EXPECT_EQ(must(bob->open(late)).trust, Trust::changed);
  EXPECT_EQ(news(), Lines{});
}

TEST_F(Linking, TheNewDeviceHasContactsTrustAndPoliciesButNoSessions) {
  Party carol = party("carol");
  desktop.add(carol);
  must(desktop->set_policy("carol", Policy::require));
  must(desktop->set_policy("bob", Policy::automatic));
  must(desktop->set_default_policy(Policy::require));
  must(desktop->set_rekey_interval(7));
  link_devices(desktop, laptop);

  EXPECT_EQ(trust_of(laptop, "bob", bob), "verified");
  EXPECT_EQ(trust_of(laptop, "carol", carol), "pinned");
  EXPECT_EQ(must(laptop->contact("bob")).policy, Policy::automatic);
  EXPECT_EQ(must(laptop->contact("carol")).policy, Policy::require);
  EXPECT_EQ(must(laptop->settings()).default_policy, Policy::require);
  EXPECT_EQ(must(laptop->settings()).rekey_interval, 7);
  EXPECT_FALSE(must(laptop->contact("bob")).devices.at(0).confirmed);
  EXPECT_EQ(laptop.read(to_alice()), "[unknown_session]");
}

TEST_F(Linking, ABundleThatIsChangedCutOffOrForAnotherDeviceChangesNothing) {
  const Bytes bundle = must(desktop->prepare_link(bytes_of(must(laptop->card())))).bundle;
  const auto before = laptop.state();
  for (std::size_t index = 0; index < bundle.size(); index += index < 8 ? 1 : 97) {
    EXPECT_FALSE(laptop->link(flipped(bundle, index))) << index;
    EXPECT_EQ(outcome(laptop->link(ByteView(bundle).first(index))), "truncated") << index;
  }
  Bytes longer = bundle;
  longer.push_back(0);
  EXPECT_EQ(outcome(laptop->link(longer)), "malformed");
  EXPECT_EQ(outcome(laptop->open(bundle)), "wrong_kind");
  EXPECT_EQ(outcome(laptop->link(to_alice())), "wrong_kind");
  EXPECT_EQ(laptop.state(), before);

  Party other("other", clocks, Kem::x_wing);
  EXPECT_EQ(outcome(other->link(bundle)), "wrong_recipient");
  EXPECT_TRUE(must(other->contacts()).empty());
  EXPECT_EQ(must(inspect(bundle)).kind, Kind::link_bundle);
  EXPECT_EQ(must(laptop->link(bytes_of(must(armor(bundle))))).name, "desktop");
}

TEST_F(Linking, AForgedBundleShowsAnotherNumberAndPreparingLinksNothing) {
  const std::string card = must(laptop->card());
  const LinkPreview genuine = must(desktop->prepare_link(bytes_of(card)));
  const LinkPreview forged = must(stolen(desktop)->prepare_link(bytes_of(card)));
  EXPECT_NE(must(laptop->prepare_link(forged.bundle)).number, genuine.number);
  EXPECT_TRUE(must(desktop->own_devices()).linked.empty());
  EXPECT_TRUE(must(laptop->contacts()).empty());
}

TEST_F(Linking, OnlyAnotherLiveDeviceOfOursCanBeLinkedOrRetired) {
  EXPECT_EQ(outcome(desktop->link(bytes_of(must(desktop->card())))), "invalid_argument");
  EXPECT_EQ(outcome(desktop->retire(bob.fingerprint())), "unknown_contact");
  EXPECT_EQ(outcome(desktop->retire("12ab")), "invalid_argument");
  link_devices(desktop, laptop);
  must(desktop->retire(laptop.fingerprint().substr(0, 16)));
  must(desktop->retire(laptop.fingerprint()));
  EXPECT_EQ(outcome(desktop->link(bytes_of(must(laptop->card())))), "identity_retired");
  must(desktop->retire(desktop.fingerprint()));
  EXPECT_EQ(outcome(desktop->prepare_link(bytes_of(must(party("new")->card())))),
            "identity_retired");
}

TEST_F(Linking, LinkingAgainBringsNewContactsAndRelaxesNothing) {
  link_devices(desktop, laptop);
  must(laptop->rename("bob", "Robert"));
  must(laptop->set_policy("robert", Policy::require));
  Party carol = party("carol");
  desktop.add(carol);
  link_devices(desktop, laptop);
  EXPECT_EQ(must(laptop->contacts()).size(), 2);
  EXPECT_EQ(must(laptop->contact("robert")).policy, Policy::require);
  EXPECT_EQ(trust_of(laptop, "robert", bob), "verified");
}

TEST_F(Linking, AnotherPersonUnderOneNameFailsTheWholeBundle) {
  must(laptop->add_contact("Bob", must(party("another bob")->card())));
  const Bytes bundle = must(desktop->prepare_link(bytes_of(must(laptop->card())))).bundle;
  const auto before = laptop.state();
  EXPECT_EQ(outcome(laptop->link(bundle)), "name_taken");
  EXPECT_EQ(laptop.state(), before);
}

TEST_F(Linking, ABundleCarriesWhatContactsHaveRetired) {
  introduce(desktop, laptop);
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  Party bobs_second = party("bob's second");
  link_devices(bob, bobs_second);
  EXPECT_EQ(trust_of(bobs_second, "alice", laptop), "verified");
  EXPECT_EQ(trust_of(bobs_second, "alice", desktop), "changed");
  EXPECT_EQ(outcome(bobs_second->add_contact("alice", must(desktop->card()))), "identity_retired");
}

TEST_F(Linking, StatementsStopOnceTheyAreAcknowledged) {
  for (Party* side : {&desktop, &bob}) must((*side)->set_rekey_interval(1000));
  converse({&desktop}, 3);
  const std::size_t compact = desktop.wrap(bob, "hello").size();
  link_devices(desktop, laptop);
  ASSERT_EQ(must(desktop->own_devices()).unheard.size(), 1);
  EXPECT_FALSE(must(desktop->own_devices()).unheard.at(0).sent);

  // Unanswered, the fingerprint is on every message, and the keys back off.
  for (unsigned count = 1; count <= 20; ++count) {
    const std::size_t extra = desktop.wrap(bob, "hello").size() - compact;
    EXPECT_EQ(extra > 2000, std::has_single_bit(count)) << count;
    EXPECT_TRUE(std::has_single_bit(count) || extra == 39) << extra;
  }
  EXPECT_TRUE(must(desktop->own_devices()).unheard.at(0).sent);
  while (trust(laptop) == "absent") tell(desktop);
  must(desktop->open(to_alice()));
  EXPECT_TRUE(must(desktop->own_devices()).unheard.empty());
  EXPECT_EQ(desktop.wrap(bob, "hello").size(), compact);
}

TEST_F(Linking, AContactWhoRestoresAnOlderBackupHearsAgain) {
  introduce(desktop, laptop);
  const Snapshot backup = bob.snapshot(64);
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  converse({&laptop});
  bob.restart(backup);
  EXPECT_EQ(trust(desktop), "verified");
  for (int trip = 0; trip < 3; ++trip) {
    (void)laptop->open(to_alice());
    (void)bob->open(laptop.wrap(bob, "hello"));
  }
  EXPECT_FALSE(reaches(desktop));
}

TEST_F(Linking, AVouchedDeviceFollowsItsVouchersTrust) {
  Party carol = party("carol");
  desktop.add(carol);
  must(carol->add_contact("alice", must(desktop->card())));
  link_devices(desktop, laptop);
  must(desktop->open(must(carol->wrap("alice", {}))));
  say(desktop, carol);
  EXPECT_EQ(trust_of(carol, "alice", laptop), "pinned");
  must(carol->verify("alice", desktop.fingerprint()));
  EXPECT_EQ(trust_of(carol, "alice", laptop), "verified");
  const Vouching vouching = must(carol->vouches()).at(0);
  EXPECT_EQ(vouching.fingerprint, laptop.fingerprint());
  EXPECT_EQ(vouching.vouched_by, Lines{desktop.fingerprint()});
}

TEST_F(Linking, OneMessageFromTheOldKeyMovesToAnotherKem) {
  Party hybrid("hybrid", clocks, Kem::x_wing);
  link_devices(desktop, hybrid);
  must(desktop->retire(desktop.fingerprint()));
  for (int lost = 0; lost < 2; ++lost) desktop.wrap(bob, "lost");
  EXPECT_EQ(tell(desktop), "changed");
  EXPECT_FALSE(reaches(desktop));
  converse({&hybrid});
  EXPECT_EQ(tell(hybrid), "verified");
}

TEST_F(Linking, ARestoredBackupRetiresItself) {
  Party restored = desktop.copy(desktop.snapshot(64));
  must(restored->retire(restored.fingerprint()));
  EXPECT_EQ(tell(restored), "unconfirmed");
  EXPECT_TRUE(reaches(desktop));
  EXPECT_EQ(restored.read(to_alice()), "[unknown_session]");
  tell(restored);
  EXPECT_FALSE(reaches(desktop));
  EXPECT_EQ(outcome(bob->wrap("alice", {})), "identity_changed");
}

TEST_F(Linking, ARetiredKeyComesBackOnlyIfTheUserRemovesItFirst) {
  introduce(desktop, laptop);
  must(laptop->retire(desktop.fingerprint()));
  tell(laptop);
  const std::string card = must(desktop->card());
  for (const auto* name : {"alice", "someone else"}) {
    EXPECT_EQ(outcome(bob->add_contact(name, card)), "identity_retired");
    EXPECT_EQ(outcome(bob->replace_devices(name, card)), "identity_retired");
  }
  EXPECT_EQ(outcome(bob->accept(desktop.fingerprint(), "alice")), "identity_retired");
  EXPECT_EQ(outcome(bob->verify("alice", desktop.fingerprint())), "identity_retired");
  EXPECT_EQ(must(bob->safety_numbers("alice")).size(), 1);

  must(bob->remove("alice", desktop.fingerprint()));
  EXPECT_EQ(trust(laptop), "verified");
  EXPECT_EQ(outcome(bob->add_contact("alice", card)), "ok");
}

TEST_F(Linking, AKeyThatWasRetiredBeforeItWasKnownIsNeverPinned) {
  Party tablet = party("tablet");
  introduce(desktop, laptop);
  link_devices(desktop, tablet);
  must(laptop->link(bytes_of(must(tablet->card()))));
  must(laptop->retire(tablet.fingerprint()));
  tell(laptop);
  tell(desktop);
  EXPECT_EQ(trust(tablet), "absent");
  EXPECT_EQ(outcome(bob->add_contact("alice", must(tablet->card()))), "identity_retired");
}

TEST_F(Linking, AVouchDoesNotUndoTheUsersRemoval) {
  link_devices(desktop, laptop);
  tell(desktop);
  must(bob->remove("alice", laptop.fingerprint()));
  tell(desktop);
  EXPECT_EQ(trust(laptop), "absent");
}

TEST_F(Linking, AVouchedDeviceWhoseCardHasExpiredStopsNoMessage) {
  link_devices(desktop, laptop);
  clocks->now += std::chrono::days(70);
  tell(desktop);
  EXPECT_EQ(desktop.read(to_alice("text")), "text");
  must(laptop->open(to_alice("")));
  tell(laptop);
  EXPECT_EQ(laptop.read(to_alice("text")), "text");
}

TEST_F(Linking, AllEightOfTheLargestSiblingsArriveAndANinthIsRefused) {
  const auto card = [&] {
    return must(Party(std::string(limits::name_size, 'x'), clocks, Kem::ml_kem_1024)->card());
  };
  for (std::size_t count = 0; count < limits::siblings; ++count)
    must(desktop->link(bytes_of(card())));
  EXPECT_EQ(outcome(desktop->link(bytes_of(card()))), "too_large");
  for (int trip = 0; trip < 5; ++trip) converse({&desktop}, 1);
  EXPECT_EQ(must(bob->contact("alice")).devices.size(), 1 + limits::siblings);
}

TEST_F(Linking, AChainOfReplacementsEndsAtItsLimit) {
  Party current = stolen(desktop);
  for (std::size_t depth = 1; depth <= limits::vouch_chain; ++depth) {
    Party next = party("next");
    introduce(current, next);
    must(next->retire(current.fingerprint()));
    ASSERT_EQ(tell(next), "verified") << depth;
    current = std::move(next);
  }
  link_devices(current, laptop);
  tell(current);
  EXPECT_EQ(trust(laptop), "absent");
}

TEST_F(Linking, AProgramCanInsistOnANewContactOrReplaceTheOldDevices) {
  const std::string card = must(laptop->card());
  EXPECT_EQ(outcome(bob->add_new_contact("ALICE", card)), "name_taken");
  EXPECT_EQ(trust(laptop), "absent");
  must(bob->set_policy("alice", Policy::require));
  must(bob->replace_devices("Alice", card));
  EXPECT_EQ(trust(desktop), "absent");
  EXPECT_EQ(trust(laptop), "pinned");
  EXPECT_EQ(must(bob->contact("alice")).policy, Policy::require);
  EXPECT_EQ(outcome(bob->add_new_contact("carol", must(party("carol")->card()))), "ok");
}

}  // namespace
}  // namespace pqwrap::testing

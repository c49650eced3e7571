#include <set>

#include "seal/card.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using Contacts = TwoParties;
using store::Table;

TEST_F(Contacts, TrustRisesWithTheHandshakeAndVerification) {
  EXPECT_EQ(say(alice, bob).trust, Trust::unconfirmed);
  EXPECT_EQ(say(bob, alice).trust, Trust::pinned);
  EXPECT_FALSE(must(bob->contact("alice")).devices[0].confirmed);
  const Opened third = say(alice, bob);
  EXPECT_EQ(third.trust, Trust::pinned);
  EXPECT_EQ(third.sender, "alice");
  EXPECT_EQ(third.device->fingerprint, alice.fingerprint());

  EXPECT_EQ(outcome(bob->verify("alice", bob.fingerprint())), "unknown_contact");
  must(bob->verify("ALICE", alice.fingerprint()));
  bob.add(alice);
  EXPECT_EQ(say(alice, bob).trust, Trust::verified);
  const Contact contact = must(bob->contact("alice"));
  EXPECT_TRUE(contact.devices[0].confirmed);
  EXPECT_EQ(contact.last_message, clocks->now);
}

TEST_F(Contacts, AFirstMessageIsUnconfirmedEvenFromAVerifiedContactOrLate) {
  must(bob->verify("alice", alice.fingerprint()));
  const Bytes late = alice.wrap(bob, "late");
  EXPECT_EQ(say(alice, bob).trust, Trust::unconfirmed);
  converse();
  EXPECT_EQ(must(bob->open(late)).trust, Trust::unconfirmed);
}

TEST_F(Contacts, InsistingOnTheSenderSpendsNothing) {
  Party carol("carol", clocks);
  bob.add(carol);
  const Bytes first = alice.wrap(bob, "first");
  auto before = bob.state();
  EXPECT_EQ(bob.read(first, {.from = "alice"}), "[untrusted_sender]");
  EXPECT_EQ(bob.state(), before);
  EXPECT_EQ(bob.read(first), "first");

  converse();
  const Bytes later = alice.wrap(bob, "later");
  before = bob.state();
  EXPECT_EQ(bob.read(later, {.from = "carol"}), "[untrusted_sender]");
  EXPECT_EQ(bob.read(later, {.from = "nobody"}), "[unknown_contact]");
  EXPECT_EQ(bob.read(later, {.from = "alice", .verified = true}), "[untrusted_sender]");
  EXPECT_EQ(bob.state(), before);
  EXPECT_EQ(bob.read(later, {.from = "alice"}), "later");
}

TEST_F(Contacts, SafetyNumbersAreTheSameOnBothSides) {
  const SafetyNumber hers = must(alice->safety_numbers("bob")).at(0);
  const SafetyNumber his = must(bob->safety_numbers("alice")).at(0);
  EXPECT_EQ(hers.first.digits + hers.first.identity.name,
            his.first.digits + his.first.identity.name);
  EXPECT_EQ(hers.second.digits, his.second.digits);
  EXPECT_NE(hers.first.digits, hers.second.digits);
  EXPECT_EQ(hers.fingerprint, bob.fingerprint());
}

TEST_F(Contacts, AStrangerWaitsUntilAccepted) {
  Party carol("carol", clocks);
  carol.add(bob);
  EXPECT_EQ(bob.read(carol.wrap(bob, "hi"), {.from = "alice"}), "[untrusted_sender]");
  const Opened opened = say(carol, bob);
  EXPECT_EQ(opened.trust, Trust::unknown);
  EXPECT_FALSE(opened.sender);
  EXPECT_EQ(must(bob->strangers()).at(0).identity.fingerprint, carol.fingerprint());
  EXPECT_EQ(outcome(bob->wrap("carol", {})), "unknown_contact");

  EXPECT_EQ(outcome(bob->accept(carol.fingerprint().substr(0, 15), "carol")), "invalid_argument");
  EXPECT_EQ(outcome(bob->accept(std::string(16, '0'), "carol")), "unknown_contact");
  EXPECT_EQ(must(bob->contacts()).size(), 1U);
  must(bob->accept(opened.device->fingerprint.substr(0, 16), "carol"));
  EXPECT_TRUE(must(bob->strangers()).empty());
  say(bob, carol);
  EXPECT_EQ(say(carol, bob).trust, Trust::pinned);
}

TEST_F(Contacts, StrangersAreBoundedAndHarmNoContact) {
  converse();
  Bytes first;
  // They all come within one second, so the clock cannot say who is oldest.
  std::set<std::string> newest;
  for (std::size_t index = 0; index < limits::strangers + 5; ++index) {
    Party stranger("stranger", clocks);
    stranger.add(bob);
    const Bytes message = stranger.wrap(bob, "spam");
    EXPECT_EQ(bob.read(message), "spam");
    if (index == 0) first = message;
    if (index >= 5) newest.insert(stranger.fingerprint());
  }
  std::set<std::string> waiting;
  for (const Stranger& one : must(bob->strangers())) waiting.insert(one.identity.fingerprint);
  EXPECT_EQ(waiting, newest);
  EXPECT_EQ(bob.count(Table::links), limits::strangers + 1);
  EXPECT_EQ(bob.count(Table::session_ids), limits::strangers + 1);
  EXPECT_EQ(bob.read(first), "[unknown_session]");
  converse();
}

TEST_F(Contacts, ANewKeyUnderAnOldNameTakesAccept) {
  converse();
  must(alice->verify("bob", bob.fingerprint()));
  Party new_bob("bob", clocks);
  new_bob.add(alice);
  EXPECT_EQ(outcome(alice->add_contact("bob", must(new_bob->card()))), "identity_changed");
  EXPECT_EQ(must(alice->strangers()).at(0).claims, "bob");
  const Opened opened = say(new_bob, alice);
  EXPECT_EQ(opened.trust, Trust::changed);
  EXPECT_EQ(opened.sender, "bob");
  EXPECT_EQ(alice.read(new_bob.wrap(alice, "x"), {.from = "bob"}), "[untrusted_sender]");
  EXPECT_EQ(new_bob.read(alice.wrap(bob, "for the old key")), "[unknown_session]");

  must(alice->accept(new_bob.fingerprint(), "bob"));
  const Contact contact = must(alice->contact("bob"));
  ASSERT_EQ(contact.devices.size(), 1U);
  EXPECT_EQ(contact.devices[0].trust, Trust::pinned);
  say(alice, new_bob);
}

TEST_F(Contacts, AMessageUnderAContactsCardNameIsChanged) {
  must(alice->rename("bob", "Robert"));
  for (const char* name : {"BOB", "robert"}) {
    Party impostor(name, clocks);
    impostor.add(alice);
    const Opened opened = say(impostor, alice);
    EXPECT_EQ(opened.trust, Trust::changed);
    EXPECT_EQ(opened.sender, "Robert");
  }
}

TEST_F(Contacts, OneNameReachesAllItsDevices) {
  Party laptop("laptop", clocks, Kem::ml_kem_1024);
  Party twin("bob", clocks);
  must(alice->add_contact("bob", must(laptop->card())));
  must(alice->add_contact("bob", must(twin->card()), {.another_device = true}));
  const Bytes message = must(alice->wrap(std::vector<std::string>{"bob", "Bob"}, bytes_of("all")));
  EXPECT_EQ(must(inspect(message)).recipients.size(), 3U);
  for (Party* device : {&bob, &laptop, &twin}) EXPECT_EQ(device->read(message), "all");

  must(alice->remove("bob", laptop.fingerprint()));
  EXPECT_EQ(laptop.read(alice.wrap(bob, "fewer")), "[unknown_session]");
}

TEST_F(Contacts, DevicesAreBounded) {
  for (std::size_t index = 1; index <= limits::devices_per_contact; ++index) {
    Party device(std::to_string(index), clocks);
    EXPECT_EQ(outcome(alice->add_contact("bob", must(device->card()))),
              index < limits::devices_per_contact ? "ok" : "too_large");
  }
}

TEST_F(Contacts, OneKeyIsPinnedUnderOneContactOnly) {
  const auto before = alice.state();
  EXPECT_EQ(outcome(alice->add_contact("mallory", must(bob->card()))), "identity_in_use");
  auto renamed = must(sealing::Card::parse(must(std::move(dearmor(must(bob->card())).at(0)))));
  renamed.identity.name = "mallory";
  EXPECT_EQ(outcome(alice->add_contact("mallory", text_of(renamed.encode()))), "identity_in_use");
  EXPECT_EQ(alice.state(), before);
}

TEST_F(Contacts, RenameAndRemoveLeaveNothingBehind) {
  Party carol("carol", clocks);
  const auto before = alice.state();
  must(alice->add_contact("Zoë", must(carol->card())));
  carol.add(alice);
  EXPECT_EQ(outcome(alice->rename("ZOE\u0308", "BOB")), "name_taken");
  EXPECT_EQ(outcome(alice->rename("zoë", " ")), "invalid_argument");
  must(alice->rename("zoë", "Carol"));
  EXPECT_EQ(outcome(alice->contact("zoë")), "unknown_contact");
  EXPECT_EQ(must(alice->contacts()).at(1).name, "Carol");

  say(alice, carol);
  for (int index = 0; index < 40; ++index) say(carol, alice);
  must(alice->remove("carol"));
  EXPECT_EQ(alice.state(), before);
}

TEST_F(Contacts, PolicyFallsBackToTheDefault) {
  must(alice->set_default_policy(Policy::require));
  EXPECT_EQ(must(alice->contact("bob")).policy, Policy::require);
  must(alice->set_policy("bob", Policy::automatic));
  EXPECT_EQ(must(alice->contact("bob")).policy, Policy::automatic);
  EXPECT_EQ(must(alice->settings()).default_policy, Policy::require);
  EXPECT_EQ(outcome(alice->set_policy("bob", Policy{7})), "invalid_argument");
}

TEST_F(Contacts, InputOfTheWrongKindSaysWhatItIs) {
  const std::string card = must(bob->card());
  const std::string message = must(armor(bob.wrap(alice, "hi")));
  EXPECT_EQ(alice.read(bytes_of(card)), "[wrong_kind]");
  EXPECT_EQ(outcome(alice->add_contact("x", message)), "wrong_kind");
  EXPECT_EQ(outcome(alice->add_contact("x", "hello")), "malformed");
  EXPECT_EQ(outcome(alice->add_contact("x", card + must(alice->card()))), "malformed");
  EXPECT_EQ(outcome(alice->add_contact("bob", message + card + card)), "ok");
  EXPECT_EQ(must(inspect(bytes_of(card))).identity->fingerprint, bob.fingerprint());
  EXPECT_EQ(must(inspect(bytes_of(message))).recipients.at(0).hint,
            alice.fingerprint().substr(0, 4));
}

TEST_F(Contacts, ADeviceSealsToItselfButHasNoSessionWithItself) {
  must(alice->add_contact("me", must(alice->card())));
  EXPECT_EQ(alice.read(must(alice->seal("me", bytes_of("note")))), "note");
  EXPECT_EQ(outcome(alice->wrap("me", bytes_of("note"))), "invalid_argument");
}

TEST(Creation, RefusesWhatItCannotHonour) {
  EXPECT_EQ(outcome(Device::create({.passphrase = "no home"})), "invalid_argument");
  EXPECT_EQ(outcome(Device::create({.kem = Kem{9}})), "invalid_argument");
  EXPECT_EQ(outcome(Device::create({.name = "a\nb"})), "invalid_argument");
  EXPECT_EQ(outcome(Device::load({})), "invalid_argument");
}

}  // namespace
}  // namespace pqwrap::testing

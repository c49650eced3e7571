// Checks that only an unusual order of events, or a full record, brings into play.
#include "contacts/limits.hpp"
#include "seal/card.hpp"
#include "signal/exchange.hpp"
#include "signal/limits.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

class Guards : public Strangers {
 protected:
  static Bytes card_from(Client& client) {
    return card_in(client.send_to({.account = "anyone", .device = 1}, say("/pqwrap")));
  }
  static Bytes renamed_card(Client& client) {
    auto card = must(sealing::Card::parse(card_from(client)));
    card.identity.name = "Mallory";
    return card.encode();
  }
  void show_alice(const Address& from, const Bytes& card) {
    alice.take_stock(from, with_additions(receipt(), {.card = card}));
  }
  // As another version of the layer might.
  void tell_bob(StatedPolicy policy, const Bytes& content) {
    const auto plaintext = encode_payload(
        {.header = {.policy = policy,
                    .stamp =
                        next_stamp(0, contacts::timestamp_of(now() + std::chrono::days(1)), false)},
         .original = {.content = content}});
    const Bytes frame =
        must(alice.device.wrap("bob", plaintext, context_for(alice.address, bob.address)));
    EXPECT_EQ(bob.take_stock(alice.address, with_additions({}, {.frame = frame})).outcome,
              Outcome::wrapped);
  }
  static Bytes pointer_with(ByteView key) { return field(2, field(3, copy_of(key))); }
};

TEST_F(Guards, AHandAddedKeyIsNotListedUnderAnotherName) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  show_alice(carol.address, renamed_card(bob));
  EXPECT_EQ(alice.contact(carol_id).devices.size(), 0U);
  EXPECT_EQ(alice.contact("robert").devices.at(0).identity.fingerprint, bob.fingerprint());
}

TEST_F(Guards, AnApprovedKeyStaysAtItsAddressEvenIfUnproven) {
  show_alice(bob.address, card_from(bob));
  alice.accept(bob);
  show_alice(carol.address, card_from(bob));
  EXPECT_EQ(alice.contact(carol_id).devices.size(), 0U);
  EXPECT_EQ(alice.trust_in(bob), Trust::pinned);
}

TEST_F(Guards, AKeyThatWasApprovedMeanwhileIsNotDisplaced) {
  show_alice(carol.address, card_from(bob));
  bob.tell(alice, receipt());
  must(alice.device.accept(bob.fingerprint(), carol_id));
  alice.meet(bob);
  EXPECT_EQ(alice.contact(carol_id).devices.size(), 1U);
}

TEST_F(Guards, AKeyOnTrialMakesTheNextOneALaterOne) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  show_alice(bob.address, card_from(bob));
  alice.require(bob_id);
  Client intruder("Intruder", bob_id, 3);
  intruder.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(intruder, say()).outcome, Outcome::withheld);
}

TEST_F(Guards, ACardAddedByHandMakesTheNextOneALaterOne) {
  must(alice.device.add_contact(bob_id, must(bob.device.card())));
  alice.require(bob_id);
  Client intruder("Intruder", bob_id, 3);
  intruder.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(intruder, say()).code(), "no_card");
}

TEST_F(Guards, AChangedKeysWordsAreNotCreditedToTheOldOne) {
  alice.meet(bob);
  alice.verify(bob);
  Client changed("Bob", bob_id);
  changed.meet(alice);
  alice.mode = changed.mode = Mode::seal;
  changed.take(alice, with_card(alice.send_to(changed, receipt()), card_from(alice)));
  EXPECT_EQ(changed.tell(alice, say()).text(), under(texts::unconfirmed));
}

TEST_F(Guards, AnotherContactDoesNotSpeakForAWaitingKey) {
  alice.meet(bob);
  alice.meet(carol);
  alice.verify(bob);
  Client("Bob", bob_id).tell(alice, receipt());
  carol.address = bob.address;
  carol.require("alice");
  EXPECT_EQ(carol.tell(alice, receipt()).trust, Trust::unknown);
  EXPECT_EQ(must(alice.device.demands("bob")).at(0).device, std::nullopt);
}

TEST_F(Guards, AGroupTranscriptOnASenderKeyIsMarked) {
  alice.meet(bob);
  EXPECT_EQ(bob.overhear(alice.address, transcript("", body() + in_group())).outcome,
            Outcome::marked);
}

TEST_F(Guards, ADefaultOfRequireCoversConversationsWithoutARecord) {
  alice.relax(alice_id);
  must(alice.device.set_default_policy(Policy::require));
  EXPECT_EQ(alice.send_to(alice.phone(), sync(text_field(40, secret))).outcome, Outcome::withheld);
}

TEST_F(Guards, AResendTakesNoSenderKey) {
  alice.meet(bob);
  alice.require(group_id());
  alice.send_to(bob, say_in_group());
  alice.relax(group_id());
  EXPECT_EQ(alice.broadcast(say_in_group()).code(), "policy_refused");
}

TEST_F(Guards, AResendIsKnownOnlyInItsOwnConversation) {
  for (Client* peer : {&bob, &carol}) alice.meet(*peer);
  alice.require("bob");
  alice.require("carol");
  alice.send_to(bob, say());
  alice.send_to(carol, say("other", 2000));
  alice.relax("carol");
  EXPECT_EQ(alice.send_to(carol.phone(), say()).outcome, Outcome::stock);
}

TEST_F(Guards, StrangersPushOutNoKeyThatCameUnderRequire) {
  // Keys whose hashes fall on one page of the ledger.
  std::vector<Bytes> pointers;
  for (std::uint32_t number = 0; pointers.size() <= limits::ledger_page_incoming; ++number) {
    const auto key = wire::big_endian(number);
    const crypto::Digest id = crypto::sha256({bytes_of("attachment"), key});
    if (id[0] == 0 && (id[1] & 0x0FU) == 0) pointers.push_back(data(pointer_with(key)));
  }
  alice.meet(bob);
  bob.require("alice");
  bob.tell(alice, pointers[0]);
  for (const Bytes& pointer : std::span(pointers).subspan(1)) {
    alice.take_stock(carol.address, pointer);
  }
  EXPECT_EQ(alice.send_to(carol, pointers[0]).code(), "policy_refused");
}

TEST_F(Guards, OneMessageAddsOnlySoManyKeysToTheLedger) {
  Bytes pointers;
  for (std::uint8_t key = 0; key <= limits::incoming_attachments; ++key) {
    pointers = pointers + attachment(key);
  }
  alice.meet(bob);
  alice.take_stock(carol.address, signal::data(pointers));
  alice.require("bob");
  constexpr auto first_unnoted = static_cast<std::uint8_t>(limits::incoming_attachments);
  EXPECT_EQ(alice.send_to(bob, data(attachment(first_unnoted - 1))).code(), "policy_refused");
  EXPECT_EQ(alice.send_to(bob, data(attachment(first_unnoted))).code(), "ok");
}

TEST_F(Guards, AKeyCameInsideOnlyInAFrameAndUnderRequire) {
  alice.meet(bob);
  bob.tell(alice, data(attachment(1)));
  alice.require("bob");
  alice.take_stock(bob.phone(), data(attachment(2)));
  EXPECT_EQ(alice.send_to(bob, data(attachment(1))).code(), "policy_refused");
  EXPECT_EQ(alice.send_to(bob, data(attachment(2))).code(), "policy_refused");
}

TEST(Demands, AreBoundedInAllAndForOneAccount) {
  contacts::ConversationPolicy policy;
  for (std::uint32_t device = 0; device <= limits::demands_per_account; ++device) {
    EXPECT_EQ(policy.add_demand({.account = "one", .device = device}),
              device < limits::demands_per_account);
  }
  policy.demands.resize(limits::demands - 1);
  EXPECT_TRUE(policy.add_demand({.account = "two", .membership = contacts::Membership::outsider}));
  EXPECT_TRUE(policy.add_demand({.account = "three"}));
  EXPECT_FALSE(policy.add_demand({.account = "four"}));
  EXPECT_EQ(policy.demands.size(), limits::demands);
}

TEST_F(Guards, ADelayedDemandDoesNotLetAnOlderFrameLiftIt) {
  alice.meet(bob);
  alice.require("bob");
  const Copy first = alice.send_to(bob, receipt());
  alice.relax("bob");
  const Copy lifting = alice.send_to(bob, receipt());
  alice.require("bob");
  alice.tell(bob, receipt());
  bob.take(alice, first);
  bob.take(alice, lifting);
  EXPECT_TRUE(bob.contact("alice").peer_requires);
}

TEST_F(Guards, AnAccountsNameIsBounded) {
  const Route route{.local = alice.address,
                    .remote = {.account = std::string(limits::name_size + 1, 'a'), .device = 1}};
  EXPECT_EQ(outcome(receive(alice.device, {}, route, pad(receipt()))), "invalid_argument");
}

TEST_F(Guards, AJoinKeepsWithinTheLimitOnDevices) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  for (std::size_t count = 1; count < limits::devices_per_contact; ++count) {
    must(
        alice.device.add_contact("Robert", must(Client::new_device(std::to_string(count)).card())));
  }
  Client("Laptop", bob_id, 3).tell(alice, receipt());
  bob.meet(alice);
  EXPECT_EQ(alice.contact("robert").address, "");

  Client other("Other", carol_id);
  other.tell(alice, receipt());
  alice.require(carol_id);
  show_alice({.account = std::string(carol_id), .device = 4}, card_from(bob));
  EXPECT_EQ(outcome(alice.device.accept(bob.fingerprint(), carol_id)), "too_large");
}

TEST_F(Guards, AcceptMovesNoKeyButAHandAddedOneIntoAConversation) {
  must(alice.device.add_contact("Laptop", must(carol.device.card())));
  show_alice({.account = std::string(alice_id), .device = 3}, card_from(carol));
  EXPECT_EQ(outcome(alice.device.accept(carol.fingerprint(), "someone")), "identity_in_use");

  alice.meet(bob);
  must(device::Core::of(alice.device)->write([&](device::Transaction& transaction) {
    return transaction.directory.save_stranger(
        contacts::Peer::of(device::Core::of(bob.device)->self().identity));
  }));
  EXPECT_EQ(outcome(alice.device.accept(bob.fingerprint(), carol_id)), "identity_in_use");
}

TEST_F(Guards, AnAddressOutranksANameThatLooksLikeIt) {
  must(alice.device.add_contact("Carol", must(carol.device.card())));
  must(alice.device.rename("carol", bob_id));
  alice.meet(bob);
  EXPECT_EQ(alice.contact(bob_id).address, bob_id);
}

TEST_F(Guards, ShowingAnothersKeyPlantsNoPrekey) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  const auto before = alice.contact("robert").devices.at(0).prekey_expires;
  auto card = must(sealing::Card::parse(card_from(bob)));
  card.prekey = must(sealing::Card::parse(card_from(carol))).prekey;
  card.prekey.expires += std::chrono::days(1);
  show_alice(carol.address, card.encode());
  EXPECT_EQ(alice.contact("robert").devices.at(0).prekey_expires, before);
}

TEST_F(Guards, AFirstMessageProvesNoKey) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  alice.tell(bob, receipt());
  EXPECT_EQ(bob.tell(alice, receipt()).trust, Trust::unconfirmed);
  EXPECT_EQ(alice.contact("robert").address, "");
}

TEST_F(Guards, AProvedKeyGetsNoTextAtAnotherAddressUntilItIsProvedThere) {
  alice.meet(bob);
  alice.require("bob");
  const Address copycat{.account = std::string(bob_id), .device = 4};
  show_alice(copycat, card_from(bob));
  EXPECT_EQ(alice.send_to(copycat, say()).outcome, Outcome::withheld);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);

  bob.address = copycat;
  bob.tell(alice, receipt());
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Guards, ACardWaitsIfItsOwnMessageIsTheFirstInARequiredGroup) {
  alice.meet(bob);
  alice.require(group_id());
  Client laptop("Laptop", bob_id, 3);
  laptop.tell(alice, say_in_group());
  EXPECT_EQ(alice.trust_in(laptop), Trust::changed);
}

TEST_F(Guards, ASenderKeyMessageSaysNothingOfOurCard) {
  alice.meet(bob);
  alice.overhear(bob.address, say_in_group());
  EXPECT_FALSE(alice.send_to(bob, say()).card);
}

TEST_F(Guards, AStatedPolicyCountsOnlyIfBothEndsCanTellTheConversation) {
  alice.meet(bob);
  tell_bob(StatedPolicy::unstated, say());
  EXPECT_FALSE(bob.contact("alice").peer_requires);
  alice.require("bob");
  alice.tell(bob, say());
  tell_bob(StatedPolicy::automatic, new_kind());
  EXPECT_TRUE(bob.contact("alice").peer_requires);
}

TEST_F(Guards, NothingIsWrappedOrSealedForAContactWhoseOnlyKeyWaits) {
  Client("Laptop", alice_id, 3).tell(alice, receipt());
  EXPECT_EQ(outcome(alice.device.wrap(alice_id, bytes_of(secret))), "identity_changed");
  EXPECT_EQ(outcome(alice.device.seal(alice_id, bytes_of(secret))), "identity_changed");
}

TEST_F(Guards, AHandAddedCardThatHasExpiredStillJoins) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  now() += std::chrono::days(100);
  bob.tell(alice, receipt());
  alice.meet(bob);
  EXPECT_GT(alice.contact("robert").devices.at(0).prekey_expires, now());
  EXPECT_EQ(alice.contact("robert").address, bob_id);
}

TEST_F(Guards, AKeyOnTrialIsPinnedIfItsRivalWasRemoved) {
  show_alice(carol.address, renamed_card(bob));
  bob.tell(alice, receipt());
  must(alice.device.remove(carol_id));
  alice.meet(bob);
  EXPECT_EQ(alice.trust_in(bob), Trust::pinned);
}

}  // namespace
}  // namespace pqwrap::signal

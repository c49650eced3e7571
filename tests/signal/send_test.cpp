#include "signal/limits.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

using std::chrono::days;

std::vector<Bytes> private_kinds() {
  return {say(),
          data(attachment() + field(8, text_field(3, secret)) + timestamp(2)),
          data(reaction() + timestamp(3)),
          data(field(24, text_field(1, secret))),
          edit(body() + timestamp(4)),
          story(),
          new_kind(),
          receipt() + new_kind(),
          data(text_field(40, secret)),
          say() + say(),
          Bytes{0xFF} + say()};
}

TEST_F(Strangers, TheFirstTextGoesStockWithACardAndReceiptsDoTheRest) {
  const Copy first = alice.send_to(bob, say());
  EXPECT_EQ(first.outcome, Outcome::stock);
  EXPECT_TRUE(first.card);
  EXPECT_EQ(bob.take(alice, first).padded, pad(say()));
  EXPECT_EQ(bob.trust_in(alice), Trust::pinned);

  EXPECT_EQ(bob.tell(alice, receipt()).trust, Trust::unconfirmed);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
  EXPECT_EQ(alice.contact("bob").address, bob_id);
}

TEST_F(Strangers, CardsBackOff) {
  std::vector<int> carried;
  for (int number = 1; number <= 400; ++number) {
    const Copy copy = alice.send_to(bob.phone(), receipt());
    if (copy.card) carried.push_back(number);
    EXPECT_EQ(copy.content.has_value(), copy.card);
  }
  EXPECT_EQ(carried, (std::vector{1, 2, 4, 8, 16, 32, 64, 128, 256, 384}));
}

TEST_F(Friends, CardsStopOnceTheyHaveArrivedAndResumeIfLost) {
  EXPECT_FALSE(alice.send_to(bob, say()).card);
  alice.take_stock(bob.address, receipt());
  EXPECT_TRUE(alice.send_to(bob, say()).card);
}

TEST_F(Strangers, MalformedContentGoesUntouched) {
  EXPECT_FALSE(alice.send_to(bob, Bytes{0x0A, 0x7F}).content);
}

TEST_F(Friends, EveryKindIsWrappedWholeInBothModes) {
  for (const Mode mode : {Mode::session, Mode::seal}) {
    alice.mode = bob.mode = mode;
    std::vector<Bytes> kinds = private_kinds();
    kinds.insert(kinds.end(), {receipt(), sender_key(), data(deletion()), Bytes()});
    for (const Bytes& content : kinds) {
      const Copy sent = alice.send_to(bob, content);
      EXPECT_EQ(sent.outcome, Outcome::wrapped);
      EXPECT_FALSE(sent.leaks());
      EXPECT_EQ(bob.take(alice, sent).padded, pad(content));
    }
  }
}

TEST_F(Friends, OnlyWhatAUserShouldSeeHasANoticeOutside) {
  EXPECT_EQ(alice.send_to(bob, say()).text(), texts::notice);
  EXPECT_EQ(split_additions(alice.send_to(bob, receipt()).bytes()).rest, null_content());
}

TEST_F(Friends, UnderAutoThePhoneGetsAStockCopy) {
  EXPECT_EQ(alice.send_to(bob.phone(), say()).text(), secret);
  EXPECT_EQ(alice.send_to(alice.phone(), transcript(bob_id, body())).text(), secret);
  EXPECT_EQ(alice.contact("bob").copies.stock, 2U);
  EXPECT_EQ(alice.contact("my devices").address, alice_id);
}

TEST_F(Friends, UnderRequireNothingWrittenReachesAPhone) {
  alice.require("bob");
  for (const Bytes& content : private_kinds()) {
    const Copy copy = alice.send_to(bob.phone(), content);
    EXPECT_EQ(copy.outcome, Outcome::withheld);
    EXPECT_FALSE(copy.leaks());
  }
  EXPECT_EQ(alice.send_to(bob.phone(), say()).text(), texts::withheld);
  for (const Bytes& content :
       {transcript(bob_id, body()), sync(text_field(40, secret)),
        sync(field(15, text_field(2, secret))), sync(field(1, field(8, field(4, body()))))}) {
    EXPECT_EQ(alice.send_to(alice.phone(), content).outcome, Outcome::withheld);
  }
  EXPECT_EQ(alice.send_to(alice.phone(), transcript(carol_id, body())).outcome, Outcome::stock);
  EXPECT_EQ(alice.send_to(carol, new_kind()).outcome, Outcome::stock);
}

TEST_F(Strangers, UnderRequireControlAndActionsStillGo) {
  alice.require(bob_id);
  for (const Bytes& content : {receipt(), sender_key(), data(deletion())}) {
    EXPECT_EQ(alice.send_to(bob, content).outcome, Outcome::stock);
  }
  EXPECT_EQ(alice.send_to(alice.phone(), sync(field(5, {}))).outcome, Outcome::stock);
  EXPECT_EQ(alice.contact(bob_id).copies.stock, 0U);
}

TEST_F(Strangers, TwoWhoRequireByDefaultGetTalking) {
  must(alice.device.set_default_policy(Policy::require));
  must(bob.device.set_default_policy(Policy::require));
  EXPECT_EQ(alice.send_to(bob, say()).code(), "no_card");
  EXPECT_EQ(alice.send_to(bob.phone(), say()).code(), "no_card");
  EXPECT_EQ(alice.send_to(bob, new_kind()).code(), "no_card");
  EXPECT_EQ(alice.tell(bob, say("/pqwrap")).text(), texts::invitation);
  bob.tell(alice, say("/pqwrap"));
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
}

TEST_F(Friends, OneSidesRequireBindsTheOtherWhileItStands) {
  const Copy delayed = alice.send_to(bob, receipt());
  alice.require("bob");
  alice.tell(bob, say());
  bob.take(alice, delayed);
  EXPECT_TRUE(bob.contact("alice").peer_requires);
  EXPECT_EQ(bob.send_to(alice.phone(), say()).outcome, Outcome::withheld);
  EXPECT_EQ(bob.send_to(bob.phone(), transcript(alice_id, body())).outcome, Outcome::withheld);

  bob.tell(alice, say());
  EXPECT_FALSE(alice.contact("bob").peer_requires);
  alice.relax("bob");
  alice.tell(bob, receipt());
  EXPECT_EQ(bob.send_to(alice.phone(), data(body() + timestamp(2000))).outcome, Outcome::stock);
}

TEST_F(Friends, AnUnconfirmedFrameBindsButNeverLifts) {
  alice.require("bob");
  must(alice.device.reset("bob"));
  EXPECT_EQ(alice.tell(bob, say()).trust, Trust::unconfirmed);
  EXPECT_TRUE(bob.contact("alice").peer_requires);

  alice.relax("bob");
  alice.tell(bob, receipt());
  alice.mode = Mode::seal;
  alice.tell(bob, receipt());
  EXPECT_TRUE(bob.contact("alice").peer_requires);
}

TEST_F(Friends, ASenderThatCannotTellTheConversationLiftsNothing) {
  alice.require("bob");
  alice.tell(bob, say());
  const Bytes context = context_for(alice.address, bob.address);
  const Bytes sent = alice.send_to(bob, new_kind()).bytes();
  const Opened opened =
      must(bob.device.open(split_additions(sent).additions.frame, {.context = context}));

  // As a receiver would read it that knows the new kind, and so its conversation.
  const Bytes known = say();
  const auto plaintext = encode_payload(
      {.header = must(decode_payload(opened.plaintext)).header, .original = {.content = known}});
  const Bytes frame = must(alice.device.wrap("bob", plaintext, context));
  EXPECT_EQ(bob.take_stock(alice.address, with_additions(say(), {.frame = frame})).outcome,
            Outcome::wrapped);
  EXPECT_TRUE(bob.contact("alice").peer_requires);
}

TEST_F(Friends, AForgedDemandCannotBeDatedOutOfReach) {
  Client forger("Alice", alice_id);
  forger.mode = Mode::seal;
  forger.take(bob, bob.send_to(carol, receipt()));
  forger.require(bob_id);
  now() += days(5);
  const Copy forged = with_card(forger.send_to(bob, receipt()), {});
  now() -= days(5);
  bob.take(alice, forged);
  EXPECT_TRUE(bob.contact("alice").peer_requires);

  now() += std::chrono::seconds(1);
  alice.tell(bob, receipt());
  EXPECT_FALSE(bob.contact("alice").peer_requires);
}

TEST_F(Friends, AnotherAccountCannotSpeakOfOurConversations) {
  // The layer would not say this of a sync message to another account, so it is put in by hand.
  const auto plaintext = encode_payload({.header = {.policy = StatedPolicy::require, .stamp = 1},
                                         .original = {.content = transcript(carol_id, body())}});
  const Bytes frame =
      must(alice.device.wrap("bob", plaintext, context_for(alice.address, bob.address)));
  EXPECT_EQ(bob.take(alice.address, pad(with_additions({}, {.frame = frame}))).trust,
            Trust::pinned);
  EXPECT_EQ(bob.send_to(carol, say()).outcome, Outcome::stock);
}

TEST_F(Friends, OurOtherDeviceIsBoundByATranscript) {
  Client laptop("Laptop", alice_id, 3);
  alice.meet(laptop);
  alice.accept(laptop);
  laptop.accept(alice);
  alice.meet(laptop);
  alice.require("bob");
  EXPECT_EQ(alice.tell(laptop, transcript(bob_id, body())).text(), secret);
  EXPECT_EQ(laptop.send_to(bob.phone(), say()).code(), "no_card");
}

TEST_F(Friends, APeersRequireIsPassedOnToOurOtherDeviceButNeverComesBack) {
  Client laptop("Laptop", alice_id, 3);
  alice.meet(laptop);
  alice.accept(laptop);
  laptop.accept(alice);
  alice.meet(laptop);
  bob.require("alice");
  bob.tell(alice, say());
  alice.tell(laptop, transcript(bob_id, body()));
  EXPECT_TRUE(laptop.contact(bob_id).peer_requires);

  laptop.tell(alice, transcript(bob_id, body()));
  bob.relax("alice");
  bob.tell(alice, receipt());
  alice.tell(laptop, transcript(bob_id, body("later") + timestamp(2000)));
  EXPECT_FALSE(alice.contact(bob_id).peer_requires);
  EXPECT_FALSE(laptop.contact(bob_id).peer_requires);
}

TEST_F(Friends, AResendStaysUnderRequire) {
  alice.require("bob");
  alice.send_to(bob, say());
  alice.relax("bob");
  EXPECT_EQ(alice.send_to(bob.phone(), say() + sender_key()).outcome, Outcome::withheld);
  EXPECT_EQ(alice.send_to(bob.phone(), data(body() + timestamp(2000))).outcome, Outcome::stock);
}

TEST_F(Friends, AttachmentKeysNeverCrossTheLine) {
  alice.send_to(carol, data(attachment(1)));
  alice.broadcast(data(attachment(2) + in_group()));
  alice.take_stock(carol.address, data(attachment(3)));
  alice.require("bob");
  for (const std::uint8_t key : Bytes{1, 2, 3}) {
    EXPECT_EQ(alice.send_to(bob, data(attachment(key))).code(), "policy_refused");
  }

  alice.tell(bob, data(attachment(4)));
  EXPECT_EQ(alice.send_to(bob, data(attachment(4))).outcome, Outcome::wrapped);
  EXPECT_EQ(alice.send_to(carol, data(attachment(4))).code(), "policy_refused");
  EXPECT_EQ(alice.broadcast(data(attachment(4) + in_group())).code(), "policy_refused");
  EXPECT_EQ(bob.send_to(carol, data(attachment(4))).code(), "policy_refused");

  now() += limits::ledger_life;
  EXPECT_EQ(alice.send_to(carol, data(attachment(4))).outcome, Outcome::stock);
}

TEST_F(Friends, IncomingKeysPushOutOnlyTheirLike) {
  // Keys whose hashes fall on one page of the ledger.
  std::vector<Bytes> pointers;
  for (std::uint32_t number = 0; pointers.size() < limits::ledger_page_incoming + 2; ++number) {
    const Bytes key = copy_of(wire::big_endian(number));
    const crypto::Digest id = crypto::sha256({bytes_of("attachment"), key});
    if (id[0] == 0 && (id[1] & 0x0FU) == 0) pointers.push_back(data(field(2, field(3, key))));
  }
  alice.send_to(carol, pointers[0]);
  for (const Bytes& pointer : std::span(pointers).subspan(1))
    alice.take_stock(carol.address, pointer);
  alice.require("bob");
  EXPECT_EQ(alice.send_to(bob, pointers[0]).code(), "policy_refused");
  EXPECT_EQ(alice.send_to(bob, pointers[1]).code(), "ok");
  EXPECT_EQ(alice.send_to(bob, pointers[2]).code(), "policy_refused");
}

TEST_F(Friends, TheServersLimitIsKept) {
  const auto of_size = [](std::size_t size) { return say(std::string(size, 'x')); };
  EXPECT_EQ(alice.send_to(bob, of_size(200 * 1024)).code(), "too_large");
  EXPECT_EQ(alice.send_to(bob, of_size(limits::signal_content - 100)).code(), "too_large");
  EXPECT_EQ(alice.contact("bob").copies.wrapped, 0U);
  EXPECT_EQ(alice.tell(bob, of_size(88 * 1024)).outcome, Outcome::wrapped);

  EXPECT_FALSE(alice.send_to(bob.phone(), of_size(limits::signal_content - 100)).content);
  EXPECT_TRUE(alice.send_to(bob.phone(), receipt()).card);
}

TEST_F(Strangers, AnExpiredCardStillLeadsToASession) {
  bob.tell(alice, receipt());
  now() += days(61);
  const Copy sealed = alice.tell(bob, say());
  EXPECT_EQ(sealed.text(), under(texts::unconfirmed));
  EXPECT_EQ(sealed.trust, Trust::anonymous);
  EXPECT_EQ(bob.tell(alice, say()).trust, Trust::pinned);
}

TEST_F(Strangers, UnderRequireAnExpiredCardTakesAnInvitation) {
  bob.tell(alice, receipt());
  now() += days(61);
  alice.require("bob");
  EXPECT_EQ(alice.send_to(bob, say()).code(), "card_expired");
  alice.tell(bob, say("/pqwrap"));
  bob.tell(alice, receipt());
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Friends, CopiesAreCountedAndCanBeRetracted) {
  alice.send_to(bob.phone(), say("before"));
  alice.require("bob");
  now() += days(1);
  // The second is made twice, as when the server asks for another device. The third never leaves.
  for (const std::uint64_t time : {2000U, 3000U, 3000U, 4000U}) {
    alice.send_to(bob, say(secret, time));
    if (time != 2000) alice.send_to(bob.phone(), say(secret, time));
  }
  must(retract(alice.device, {.local = alice.address, .remote = bob.address},
               pad(say(secret, 4000)), Outcome::wrapped));
  const Contact contact = alice.contact("bob");
  EXPECT_EQ(std::tie(contact.copies.wrapped, contact.copies.stock, contact.copies.withheld),
            std::tuple(2U, 1U, 1U));
  EXPECT_EQ(contact.last_message, now());
}

TEST_F(Strangers, AnImpossibleAddressIsAnError) {
  for (const Address& remote : {Address{}, Address{.account = "a", .device = 128}}) {
    const Route route{.local = alice.address, .remote = remote};
    EXPECT_EQ(outcome(send(alice.device, Mode::session, route, pad(say()))), "invalid_argument");
  }
}

}  // namespace
}  // namespace pqwrap::signal

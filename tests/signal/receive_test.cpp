#include "contacts/limits.hpp"
#include "signal/exchange.hpp"
#include "signal/limits.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

TEST_F(Friends, StockTextFromAPinnedDeviceIsMarked) {
  const Copy copy = bob.take_stock(alice.address, say());
  EXPECT_EQ(copy.outcome, Outcome::marked);
  EXPECT_EQ(copy.text(), under(texts::unprotected));
  EXPECT_EQ(bob.contact("alice").marked, 1U);
  EXPECT_EQ(bob.trust_in(alice), Trust::pinned);
}

TEST_F(Friends, ASealedFrameAndAFirstMessageAreMarked) {
  alice.mode = Mode::seal;
  EXPECT_EQ(alice.tell(bob, say()).text(), under(texts::unconfirmed));
  alice.mode = Mode::session;
  must(alice.device.reset("bob"));
  EXPECT_EQ(alice.tell(bob, say()).text(), under(texts::unconfirmed));
  EXPECT_EQ(alice.tell(bob, edit(body())).outcome, Outcome::refused);
}

TEST_F(Friends, OtherUnprotectedContentIsRefused) {
  const std::vector kinds{edit(body()),
                          data(reaction()),
                          data(deletion()),
                          story(),
                          new_kind(),
                          say() + say(),
                          Bytes{0xFF} + say(),
                          data(number_field(4, 2)),
                          data(body() + number_field(14, 1))};
  for (const Bytes& content : kinds) {
    const Copy copy = bob.take_stock(alice.address, content);
    EXPECT_EQ(copy.outcome, Outcome::refused);
    EXPECT_EQ(copy.bytes(), null_content());
  }
  EXPECT_EQ(bob.contact("alice").refused, kinds.size());
  EXPECT_EQ(bob.take_stock(alice.address, story() + sender_key()).bytes(),
            sender_key() + null_content());
  EXPECT_FALSE(bob.take_stock(alice.address, receipt()).content);
}

TEST_F(Friends, APhoneIsMarkedOnlyIfVerifiedOrUnderRequire) {
  EXPECT_FALSE(bob.take_stock(alice.phone(), say()).content);
  EXPECT_FALSE(bob.take_stock(alice.phone(), data(reaction())).content);
  bob.verify(alice);
  EXPECT_EQ(bob.take_stock(alice.phone(), say()).outcome, Outcome::marked);
  EXPECT_EQ(alice.tell(bob, say()).trust, Trust::verified);

  const Bytes from_phone = transcript(bob_id, body());
  EXPECT_FALSE(alice.take_stock(alice.phone(), from_phone).content);
  alice.require("bob");
  EXPECT_EQ(alice.take_stock(bob.phone(), say()).outcome, Outcome::marked);
  EXPECT_EQ(alice.take_stock(alice.phone(), from_phone).text(), under(texts::unprotected));
  EXPECT_EQ(alice.take_stock(alice.phone(), transcript("PNI:1", body())).outcome, Outcome::marked);
  EXPECT_FALSE(alice.take_stock(alice.phone(), transcript(carol_id, body())).content);
}

TEST_F(Friends, ASenderKeyIsNoWayAroundTheMark) {
  EXPECT_FALSE(bob.overhear(alice.address, say_in_group()).content);
  EXPECT_FALSE(bob.overhear(alice.address, story()).content);
  EXPECT_EQ(bob.overhear(alice.address, say()).outcome, Outcome::marked);
  EXPECT_EQ(bob.overhear(alice.address, say_in_group() + say()).outcome, Outcome::refused);
}

TEST_F(Friends, TheOutsideOfAFrameIsIgnored) {
  const Bytes sent = alice.send_to(bob, say()).bytes();
  const Bytes frame = copy_of(split_additions(sent).additions.frame);
  const Copy copy =
      bob.take_stock(alice.address, with_additions(say("lies") + sender_key(), {.frame = frame}));
  EXPECT_EQ(copy.bytes(), say());
}

TEST_F(Friends, AFrameOpensOnlyBetweenItsOwnAddresses) {
  for (const Mode mode : {Mode::session, Mode::seal}) {
    alice.mode = bob.mode = mode;
    const Copy sent = alice.send_to(bob, say());
    EXPECT_EQ(bob.take(alice.phone(), sent.padded).code(), "authentication_failed");
    EXPECT_EQ(bob.take(carol, sent).code(), "authentication_failed");
    const Address home = bob.address;
    for (const Address& elsewhere : {bob.phone(), carol.address}) {
      bob.address = elsewhere;
      EXPECT_EQ(bob.take(alice, sent).code(), "authentication_failed");
    }
    bob.address = home;
    EXPECT_EQ(bob.take(alice, sent).text(), secret);
  }
}

TEST_F(Friends, AnotherContactsSessionDoesNotSpeakForThisAddress) {
  carol.meet(bob);
  carol.address = alice.address;
  const Copy copy = carol.tell(bob, say());
  EXPECT_EQ(copy.trust, Trust::unknown);
  EXPECT_EQ(copy.text(), under(texts::unconfirmed));
}

TEST_F(Friends, AFrameThatDoesNotOpenBecomesANewNotice) {
  const Bytes junk{0x84, 1, 2, 3};
  const Copy copy =
      bob.take_stock(alice.address, with_additions(edit(body("lies")), {.frame = junk}));
  EXPECT_EQ(copy.outcome, Outcome::unreadable);
  EXPECT_EQ(copy.bytes(), data(body(texts::unreadable)));
  EXPECT_EQ(bob.take_stock(alice.address, with_additions(receipt(), {.frame = junk})).bytes(),
            null_content());

  const Bytes short_frame =
      must(alice.device.wrap("bob", junk, context_for(alice.address, bob.address)));
  EXPECT_EQ(bob.take_stock(alice.address, with_additions(say(), {.frame = short_frame})).text(),
            texts::unreadable);
}

TEST_F(Friends, AMessageOpensAgainOnlyWhileItsKeyIsHeld) {
  bob.hold = true;
  const Copy sent = alice.send_to(bob, say());
  const std::uint64_t hold = bob.take(alice, sent).hold.value_or(0);
  EXPECT_EQ(bob.take(alice, sent).text(), secret);
  must(bob.device.release(std::array{hold}));
  EXPECT_EQ(bob.take(alice, sent).code(), "already_opened");
}

TEST_F(Friends, ReceiptsRepairALostSession) {
  must(bob.device.reset("alice"));
  EXPECT_EQ(alice.tell(bob, say()).text(), texts::unreadable);
  bob.tell(alice, receipt());
  alice.tell(bob, receipt());
  bob.tell(alice, receipt());
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
}

TEST_F(Friends, ReceiptsRepairTwoEndsWithNoSessionInCommon) {
  const auto snapshot = [](const Client& client) {
    auto records = must(device::Core::of(client.device)->store().begin(store::Access::read));
    std::vector<store::Record> all;
    for (std::uint8_t table = 1; table < 128; ++table) {
      std::ranges::move(must(records->list(store::Table{table})), std::back_inserter(all));
    }
    return must(device::Core::start(store::create_in_memory(all), {.clock = [] { return now(); }}));
  };
  Device old_alice = snapshot(alice);
  // Enough new sessions that Bob forgets even the id of the first.
  for (std::size_t round = 0; round < limits::ended_sessions + 2; ++round) {
    must(alice.device.reset("bob"));
    must(bob.device.reset("alice"));
    alice.meet(bob);
  }
  alice.device = std::move(old_alice);
  EXPECT_EQ(alice.tell(bob, say()).code(), "unknown_session");
  alice.meet(bob);
  alice.meet(bob);
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
}

TEST_F(Friends, AReinstallShowsANoticeAndThenHeals) {
  Client reinstalled("Bob", bob_id);
  EXPECT_EQ(alice.tell(reinstalled, say()).text(), texts::unreadable);
  reinstalled.tell(alice, receipt());
  alice.tell(reinstalled, receipt());
  EXPECT_EQ(reinstalled.tell(alice, say()).text(), under(texts::new_key));
  EXPECT_EQ(alice.tell(reinstalled, say()).text(), secret);
}

TEST_F(Strangers, ARequireBindsThoughItsCardWasStripped) {
  alice.mode = bob.mode = Mode::seal;
  bob.tell(alice, receipt());
  alice.require("bob");
  EXPECT_EQ(bob.take(alice, with_card(alice.send_to(bob, say()), {})).text(),
            under(texts::unconfirmed));
  EXPECT_EQ(bob.send_to(alice.phone(), say(secret, 2000)).code(), "no_card");
}

TEST_F(Strangers, TurningAStrangerAwayTakesNoCounting) {
  must(device::Core::of(bob.device)->write([](device::Transaction& transaction) {
    return transaction.records.put(store::Table::address_count, store::only_record,
                                   std::uint64_t{limits::conversations});
  }));
  alice.tell(bob, say());
  EXPECT_EQ(outcome(bob.device.contact(alice_id)), "unknown_contact");
}

TEST_F(Friends, ContentFarOverTheServersLimitIsNotRead) {
  const Copy copy = bob.take_stock(alice.address, say(std::string(limits::readable_content, 'x')));
  EXPECT_EQ(copy.outcome, Outcome::refused);
  EXPECT_EQ(copy.kind, Kind::unknown);
}

TEST_F(Strangers, StrangersCannotStartConversationsWithoutEnd) {
  must(device::Core::of(bob.device)->write([](device::Transaction& transaction) -> Result<> {
    for (std::uint32_t number = 0; number < limits::conversations; ++number) {
      std::ignore =
          TRY(transaction.directory.at_address(std::to_string(number), Recording::if_room));
    }
    return {};
  }));
  EXPECT_EQ(alice.tell(bob, say()).text(), secret);
  bob.tell(alice, receipt());
  EXPECT_EQ(outcome(bob.device.contact(alice_id)), "unknown_contact");
  alice.require("bob");
  EXPECT_EQ(alice.tell(bob, say()).code(), "policy_refused");

  must(bob.device.remove("7"));
  // Bob has kept nothing of her first session, so that takes a repair.
  for (int round = 0; round < 2; ++round) bob.meet(alice);
  EXPECT_TRUE(bob.contact("alice").peer_requires);
  bob.send_to(carol, say());
  EXPECT_EQ(bob.contact(carol_id).copies.stock, 1U);
}

}  // namespace
}  // namespace pqwrap::signal

// What was under require stays there, and nothing unprotected changes a protected message.
#include "world.hpp"

namespace pqwrap::signal {
namespace {

using std::chrono::seconds;

std::uint64_t clock_time() { return contacts::timestamp_of(now()); }
Bytes delete_at(std::uint64_t target) { return field(17, number_field(1, target)); }
Bytes edit_at(std::uint64_t target, const Bytes& fields) {
  return field(11, number_field(1, target) + field(2, fields));
}

TEST_F(Friends, AQuoteOrAnEditDoesNotLetRequiredTextOut) {
  bob.require("alice");
  const std::uint64_t theirs = clock_time();
  bob.tell(alice, say(secret, theirs));
  now() += seconds(1);
  bob.relax("alice");
  bob.tell(alice, receipt());
  now() += seconds(1);

  const Bytes quote = field(8, number_field(1, theirs) + text_field(3, secret));
  const Bytes reply = body("indeed") + timestamp(clock_time()) + quote;
  for (const Copy& copy : {alice.send_to(bob.phone(), data(reply)),
                           alice.send_to(alice.phone(), transcript(bob_id, reply))}) {
    EXPECT_EQ(copy.text(), "indeed");
    const std::vector<Reference> quoted = quoted_messages(read_content(copy.bytes()));
    ASSERT_EQ(quoted.size(), 1U);
    EXPECT_EQ(quoted.front().target, theirs);
    EXPECT_FALSE(copy.leaks());
  }
  EXPECT_EQ(bob.send_to(alice.phone(), edit_at(theirs, body() + timestamp(clock_time()))).outcome,
            Outcome::withheld);
}

TEST_F(Friends, OverridingADemandLetsNoQuoteOfTheDemanderOut) {
  bob.require("alice");
  must(alice.device.override_demands("bob", "bob", true));
  bob.tell(alice, say());
  const Bytes quote = field(8, number_field(1, 1000) + text_field(3, secret));
  const Copy copy = alice.send_to(bob.phone(), data(body("indeed") + timestamp(2000) + quote));
  EXPECT_EQ(copy.text(), "indeed");
  EXPECT_FALSE(copy.leaks());
}

TEST_F(Strangers, ABundledNumbersRequireFollowsAConversationThatHasMoved) {
  Client laptop("Alice", alice_id, 3);
  alice.require(phone_identity_from_bytes(Bytes(16, 1)).value());
  laptop.take_stock(bob.phone(), receipt() + field(10, field(1, Bytes(16, 1))));
  const std::string card = must(laptop.device.card());
  must(laptop.device.link(must(alice.device.prepare_link(bytes_of(card))).bundle));
  EXPECT_EQ(laptop.send_to(bob.phone(), say()).code(), "no_card");
}

TEST_F(Strangers, AStoryRefusedAtANumberStaysInsideAtItsAccount) {
  const Address number{.account = phone_identity_from_bytes(Bytes(16, 1)).value(), .device = 1};
  alice.require(number.account);
  EXPECT_EQ(alice.send_to(number, story()).code(), "no_card");
  alice.relax(number.account);
  alice.take_stock(bob.phone(), receipt() + field(10, field(1, Bytes(16, 1))));
  EXPECT_EQ(alice.send_to(bob.phone(), story()).code(), "no_card");
}

Bytes photo_story() { return field(9, field(3, field(3, Bytes(64, 9)))); }

TEST_F(Friends, AKeyFromAnothersStoryStaysOnItsSideInOurs) {
  bob.require("alice");
  bob.tell(alice, photo_story());
  EXPECT_EQ(alice.send_to(carol.phone(), photo_story()).code(), "policy_refused");

  bob.take_stock(carol.phone(), photo_story());
  EXPECT_EQ(bob.send_to(alice, photo_story()).code(), "policy_refused");
}

TEST_F(Friends, OurRequireMakesNoSecretOfAKeyThatItsSenderLetOut) {
  alice.require("bob");
  bob.tell(alice, data(attachment() + timestamp()));
  EXPECT_EQ(alice.send_to(bob, data(attachment() + timestamp(2000))).code(), "policy_refused");
}

TEST_F(Friends, AChangeToAWrappedGroupMessageGoesWrappedToo) {
  alice.tell(bob, say_in_group());
  const Bytes removal = data(delete_at(1000) + timestamp(2000) + in_group());
  EXPECT_EQ(bob.overhear(alice.address, removal).outcome, Outcome::refused);
  EXPECT_EQ(alice.broadcast(removal).code(), "policy_refused");
  EXPECT_EQ(alice.tell(bob, removal).outcome, Outcome::wrapped);
}

TEST_F(Friends, OurPhoneDeletesForUsOnlyWhatWasNotProtected) {
  bob.tell(alice, say());
  alice.take_stock(carol.phone(), say());
  for (const auto& [author, expected] :
       {std::pair(bob_id, Outcome::refused), std::pair(carol_id, Outcome::stock)}) {
    const Bytes thread = field(1, text_field(1, author));
    const Bytes target = field(2, text_field(1, author) + number_field(3, 1000));
    for (const Bytes& content :
         {sync(field(22, field(1, thread + target))), sync(field(22, field(2, thread))),
          sync(field(14, text_field(2, author) + number_field(4, 2)))}) {
      EXPECT_EQ(alice.take_stock(alice.phone(), content).outcome, expected) << wire::hex(content);
    }
  }
}

TEST_F(Strangers, AnEarlyEditCannotWipeOutAMark) {
  alice.require(group_id());
  EXPECT_EQ(alice.take_stock(bob.phone(), edit_at(1000, body() + timestamp(2000))).outcome,
            Outcome::stock);
  EXPECT_EQ(alice.overhear(bob.phone(), say_in_group()).outcome, Outcome::refused);
}

TEST_F(Friends, ContentThatWeCannotReadMovesNoRequiredConversation) {
  alice.require("PNI:" + std::string(carol_id));
  const Bytes two_numbers = field(10, field(1, Bytes(16, 1))) + field(10, field(1, Bytes(16, 2)));
  EXPECT_EQ(alice.take_stock(carol.phone(), say() + two_numbers).outcome, Outcome::refused);
}

TEST(Stamp, RisesAndSaysWhetherTheContentWasKeptInside) {
  const std::uint64_t first = next_stamp(0, 5000, true);
  const std::uint64_t second = next_stamp(first, 4000, false);
  EXPECT_GT(second, first);
  EXPECT_EQ(FrameHeader{.stamp = first}.kept_inside(), true);
  EXPECT_EQ(FrameHeader{.stamp = second}.kept_inside(), false);
  // Release 1.0's second frame in a second.
  EXPECT_EQ(FrameHeader{.stamp = (5U << 20U) + 1}.kept_inside(), std::nullopt);
}

}  // namespace
}  // namespace pqwrap::signal

// A timeline is bounded. Floods, years and stories must cost it no guard and no honest change.
#include "detours.hpp"

namespace pqwrap::signal {
namespace {

using BusyTimelines = Detours;

TEST_F(BusyTimelines, AnEarlyDeletionIsNotForgottenAmongMany) {
  for (const std::uint64_t time : {500U, 1500U})
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
  Bytes targets = field(1, text_field(1, bob_id));
  for (std::uint64_t time = 600; time <= 1000; time += 10)
    targets = targets + field(2, message_id(bob_id, time));
  ASSERT_EQ(from_phone(sync(field(22, field(1, targets)))).outcome, Outcome::stock);
  EXPECT_EQ(bob.tell(alice, say()).outcome, Outcome::refused);
}

TEST_F(BusyTimelines, AFullTimelineForgetsNoMarkAndInventsNone) {
  bob.tell(alice, say("genuine", 500));
  alice.take_stock(bob.phone(), say());
  alice.take_stock(bob.phone(), say("forged", 1200));
  bob.tell(alice, say("late", 1100));
  for (std::uint64_t index = 0; index < 130; ++index)
    alice.overhear(bob.phone(), data(body() + timestamp(9000 - index) + in_group()));
  EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(9001))).outcome, Outcome::marked);
  EXPECT_EQ(bob.tell(alice, edit_of(1100, body() + timestamp(9002))).outcome, Outcome::wrapped);
}

TEST_F(BusyTimelines, AStrangersReactionFindsNobodysStory) {
  alice.require(group_id());
  alice.overhear(bob.phone(), story());
  const Bytes unpin =
      field(28, field(1, binary(bob_id)) + number_field(2, contacts::timestamp_of(now())));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(body() + unpin)).outcome, Outcome::refused);

  alice.send_to(bob.phone(), story());
  const Bytes ours = field(1, binary(alice_id)) + number_field(2, contacts::timestamp_of(now()));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(field(27, ours))).outcome, Outcome::refused);
}

TEST_F(BusyTimelines, YearsOfStockEditsCostNoProtectedOneAndNoAdminsDeletion) {
  const auto write_and_edit = [&](std::uint64_t time, std::uint64_t later, const auto& between) {
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
    between();
    ASSERT_EQ(
        alice.overhear(bob.phone(), edit_of(time, body() + timestamp(later) + in_group())).outcome,
        Outcome::stock);
  };
  for (std::uint64_t day = 1; day <= 100; ++day)
    write_and_edit(day * 10'000, (day * 10'000) + 5000, [] {});
  write_and_edit(2'000'000, 2'000'020, [&] { bob.tell(alice, say(secret, 2'000'010)); });
  EXPECT_EQ(bob.tell(alice, edit_of(2'000'010, body() + timestamp(2'000'030))).outcome,
            Outcome::wrapped);
  EXPECT_EQ(
      alice.take_stock(carol.phone(), data(admin_deletion(bob_id, 2'000'000) + in_group())).outcome,
      Outcome::stock);
}

TEST_F(BusyTimelines, AFloodOfAdminsDeletionsReachesNoOtherConversation) {
  alice.overhear(bob.phone(), data(body() + timestamp(500) + in_group()));
  bob.tell(alice, say());
  alice.overhear(bob.phone(), data(body() + timestamp(1500) + in_group(8)));
  for (const std::uint64_t time : {2000U, 3000U})
    alice.overhear(bob.phone(), data(body() + timestamp(time) + in_group()));
  alice.overhear(bob.phone(), data(body() + timestamp(4000) + in_group(8)));
  const auto delete_as_admin = [&](std::uint64_t target, const Bytes& place) {
    return alice.take_stock(carol.phone(), data(admin_deletion(bob_id, target) + place)).outcome;
  };
  delete_as_admin(500, in_group());
  for (std::uint64_t time = 2000; time <= 3000; time += 10) delete_as_admin(time, in_group());
  EXPECT_EQ(bob.tell(alice, edit_of(1000, body() + timestamp(5000))).outcome, Outcome::wrapped);
  EXPECT_EQ(bob.tell(alice, edit_of(1500, body() + timestamp(5001) + in_group(8))).outcome,
            Outcome::wrapped);
  EXPECT_EQ(delete_as_admin(4000, in_group(8) + body()), Outcome::refused);
  EXPECT_EQ(delete_as_admin(4000, in_group(8)), Outcome::stock);
  // The client would apply one of them to this.
  EXPECT_EQ(bob.tell(alice, say(secret, 2990)).outcome, Outcome::refused);
}

TEST_F(BusyTimelines, AStoryCostsItsAuthorNoEdit) {
  const std::uint64_t start = contacts::timestamp_of(now()) - 1000;
  alice.overhear(carol.phone(), story());
  for (std::uint64_t index = 0; index < 300; ++index) {
    const Bytes place = index % 2 == 0 ? in_group() : Bytes();
    alice.take_stock(carol.phone(), data(body() + timestamp(start + index) + place));
  }
  EXPECT_EQ(alice.take_stock(carol.phone(), edit_of(start + 299, body() + timestamp(start + 300)))
                .outcome,
            Outcome::stock);
}

TEST_F(BusyTimelines, AStoryBetweenTwoProtectedMessagesCanBeDeleted) {
  const std::uint64_t posted = contacts::timestamp_of(now()) - 1000;
  bob.tell(alice, say(secret, posted - 1));
  alice.overhear(bob.phone(), story());
  bob.tell(alice, say(secret, posted + 1));
  EXPECT_EQ(alice.overhear(bob.phone(), data(deletion_of(posted) + in_group())).outcome,
            Outcome::stock);
}

TEST_F(BusyTimelines, OurStoryGetsReactionsWhileAGroupIsUnderRequire) {
  const std::uint64_t posted = contacts::timestamp_of(now()) - 1000;
  alice.require(group_id());
  alice.send_to(carol.phone(), say());
  from_phone(sync(field(1, number_field(2, posted) + field(8, field(4, text_field(1, secret))) +
                               field(9, text_field(1, carol_id)))));
  const Bytes reaction = field(16, text_field(4, alice_id) + number_field(5, posted));
  EXPECT_EQ(alice.take_stock(carol.phone(), data(reaction)).outcome, Outcome::stock);
}

TEST_F(BusyTimelines, ANumbersRequireSparesWhatWasWrittenElsewhereMeanwhile) {
  alice.require(number);
  alice.send_to(carol.phone(), say("plain", 1005));
  for (std::uint64_t index = 0; index < 100; ++index)
    alice.send_to({.account = number, .device = 1}, say(secret, 1000 + (10 * index)));
  EXPECT_EQ(alice.send_to(carol.phone(), edit_of(1005, body("new") + timestamp(9000))).outcome,
            Outcome::stock);
}

}  // namespace
}  // namespace pqwrap::signal

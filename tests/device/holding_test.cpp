#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using namespace std::chrono_literals;
using Holding = TwoParties;
using Batches = TwoParties;

TEST_F(Holding, AHeldMessageOpensAgainUntilReleased) {
  converse();
  for (const std::size_t size : {std::size_t{5}, max_one_shot_size + 1}) {
    const Bytes message = must(alice->wrap("bob", pattern(size)));
    const Opened first = must(bob->open(message, {.hold = true}));
    bob.restart(bob.snapshot());
    EXPECT_EQ(bob.read(message), "[already_opened]");
    EXPECT_EQ(bob.read(message, {.context = bytes_of("other"), .hold = true}),
              "[authentication_failed]");
    EXPECT_EQ(bob.read(message, {.verified = true, .hold = true}), "[untrusted_sender]");
    const Opened again = must(bob->open(message, {.hold = true}));
    EXPECT_EQ(again.plaintext, pattern(size));
    EXPECT_EQ(again.trust, Trust::pinned);
    EXPECT_EQ(again.hold, first.hold);

    must(bob->release(std::array{*first.hold}));
    EXPECT_EQ(bob.read(message, {.hold = true}), "[already_opened]");
  }
}

TEST_F(Holding, KeysAgeByRunningTimeAndNotByTheClock) {
  const Bytes message = alice.wrap(bob, "friday");
  must(bob->open(message, {.hold = true}));
  clocks->now += std::chrono::days(3);
  clocks->running += 72h;
  bob.restart(bob.snapshot());
  must(bob->expire_keys());
  EXPECT_EQ(must(bob->open(message, {.hold = true})).trust, Trust::unconfirmed);

  clocks->running += limits::hold_time - 1s;
  const Bytes newer = alice.wrap(bob, "monday");
  must(bob->open(newer, {.hold = true}));
  must(bob->expire_keys());
  EXPECT_EQ(bob.read(message, {.hold = true}), "friday");
  clocks->running += 1s;
  must(bob->expire_keys());
  EXPECT_EQ(bob.read(message, {.hold = true}), "[already_opened]");
  EXPECT_EQ(bob.read(newer, {.hold = true}), "monday");
}

TEST_F(Holding, KeysAreBoundedInNumberAndAllOfThemOpenAgain) {
  converse();
  std::vector<Bytes> messages;
  while (messages.size() < limits::held_keys + 1) {
    must(bob->open(messages.emplace_back(alice.wrap(bob, "held")), {.hold = true}));
  }
  EXPECT_EQ(bob.count(store::Table::held), limits::held_keys);
  EXPECT_EQ(bob.count(store::Table::held_index), limits::held_keys);
  EXPECT_EQ(bob.read(messages[0], {.hold = true}), "[out_of_step]");
  EXPECT_EQ(bob.read(messages[1], {.hold = true}), "held");
}

TEST_F(Batches, WrapIsAllOrNothing) {
  const auto before = alice.state();
  EXPECT_EQ(outcome(alice->wrap_batch(std::array{Outgoing{.to = "bob"}, Outgoing{.to = "nobody"}})),
            "unknown_contact");
  EXPECT_EQ(alice.state(), before);
}

TEST_F(Batches, EachMessageOpensOrFailsByItself) {
  const auto sent =
      must(alice->wrap_batch(std::array{Outgoing{.to = "bob", .plaintext = bytes_of("one")},
                                        Outgoing{.to = "bob", .plaintext = bytes_of("two")}}));
  const Bytes damaged = flipped(sent[1], sent[1].size() - 1);
  const auto results = must(bob->open_batch(
      std::array{Incoming{sent[0]}, Incoming{damaged}, Incoming{sent[0]}, Incoming{sent[1]}}));
  EXPECT_EQ(text_of(results.at(0)->plaintext), "one");
  EXPECT_EQ(outcome(results.at(1)), "authentication_failed");
  EXPECT_EQ(outcome(results.at(2)), "already_opened");
  EXPECT_EQ(text_of(results.at(3)->plaintext), "two");
}

}  // namespace
}  // namespace pqwrap::testing

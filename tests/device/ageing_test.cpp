// Old keys go on time, a wrong clock takes none, and a pair that does not heal is reported.
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using std::chrono::days;

// Bob has kept the key of `withheld`, which a later message overtook.
class Ageing : public TwoParties {
 protected:
  Ageing() {
    converse();
    withheld = alice.wrap(bob, "withheld");
    say(alice, bob);
  }

  // A new run of Bob's program, with a clock that is off by `error`, which also takes a message.
  void run_with_clock_off_by(days error) {
    const Bytes message = alice.wrap(bob, "meanwhile");
    clocks->now += error;
    bob.restart(bob.snapshot());
    EXPECT_EQ(bob.read(message), "meanwhile");
    must(bob->card());
    clocks->now -= error;
    bob.restart(bob.snapshot());
  }
  void run_after(days time) {
    clocks->now += time;
    bob.restart(bob.snapshot());
  }
  [[nodiscard]] bool keeps_old_keys() const { return bob.count(store::Table::link_dates) > 0; }

  Bytes withheld;
};

TEST_F(Ageing, AKeyGoesFromALinkThatNobodyUses) {
  clocks->pass(limits::old_key_life - days(1));
  must(bob->expire_keys());
  EXPECT_EQ(bob.copy(bob.snapshot()).read(withheld), "withheld");
  clocks->pass(days(1));
  must(bob->expire_keys());
  EXPECT_FALSE(keeps_old_keys());
  // Not even for a thief who puts the clock back.
  clocks->now -= limits::old_key_life;
  EXPECT_EQ(bob.read(withheld), "[out_of_step]");
}

TEST_F(Ageing, AfterALongPauseAKeyIsRefusedAtOnceAndDeletedADayLater) {
  run_after(days(400));
  const auto before = bob.state();
  EXPECT_EQ(bob->open(withheld).error().message,
            "the message's key expired on 2030-02-20, and today is 2031-02-05");
  EXPECT_EQ(bob.state(), before);
  EXPECT_TRUE(keeps_old_keys());
  run_after(days(1));
  EXPECT_FALSE(keeps_old_keys());
}

TEST_F(Ageing, NoSingleRunUnderAWrongClockTakesAKey) {
  Party carol("carol", clocks);
  carol.add(bob);
  const Bytes first = carol.wrap(bob, "first");
  const Snapshot start = bob.snapshot();
  const Time today = clocks->now;
  for (const int error : {2, 3, 60, 365, 5000000, -2, -3, -60, -365, -30000}) {
    clocks->now = today;
    bob.restart(start);
    const Bytes overtaken = alice.wrap(bob, "overtaken");
    run_with_clock_off_by(days(error));
    for (int day = 0; day < 45; ++day) run_after(days(1));
    EXPECT_EQ(bob.read(withheld) + bob.read(first), "withheldfirst") << error;
    EXPECT_EQ(bob.copy(bob.snapshot()).read(overtaken), "overtaken") << error;
    // Nor does it make one last.
    for (int day = 0; day < 8; ++day) run_after(days(1));
    EXPECT_FALSE(keeps_old_keys()) << error;
  }
}

TEST_F(Ageing, AClockThatJumpsUnderARunningProgramTakesNoKey) {
  for (const days error : {days(365), days(-365)}) {
    clocks->now += error;
    say(alice, bob);
    clocks->pass(days(3));
    say(alice, bob);
    clocks->now -= error;
    say(alice, bob);
  }
  EXPECT_EQ(bob.read(withheld), "withheld");
}

TEST_F(Ageing, AFloodOfLostMessagesLeavesTheKeyThatWasWaiting) {
  for (std::size_t count = 0; count <= limits::skipped_keys; ++count) alice.wrap(bob, "lost");
  say(alice, bob);
  EXPECT_EQ(bob.read(withheld), "withheld");
}

class Healing : public TwoParties {
 protected:
  // As each of the two reports it of the other.
  std::array<std::optional<Time>, 2> unhealed() {
    const auto since = [](const std::vector<UnhealedDevice>& devices) {
      return devices.empty() ? std::nullopt : std::optional(devices.front().since);
    };
    return {since(must(alice->unhealed_devices("bob"))),
            since(must(bob->unhealed_devices("alice")))};
  }

  const std::array<std::optional<Time>, 2> neither;
  const std::array<std::optional<Time>, 2> both{clocks->now, clocks->now};
};

TEST_F(Healing, ADeviceThatOnlyReadsIsReportedUntilItWrites) {
  converse();
  Party thief = bob.copy(bob.snapshot());
  for (std::uint64_t count = 0; count < limits::healing_messages; ++count) {
    if (count == limits::healing_messages / 2) {
      EXPECT_EQ(unhealed(), neither);
    }
    const Bytes message = alice.wrap(bob, "read");
    ASSERT_EQ(bob.read(message) + thief.read(message), "readread");
  }
  EXPECT_EQ(unhealed(), both);
  converse();
  EXPECT_EQ(unhealed(), neither);
  EXPECT_EQ(thief.read(alice.wrap(bob, "healed")), "[out_of_step]");
}

TEST_F(Healing, AMonthWithoutAReplyIsReported) {
  converse();
  clocks->pass(limits::healing_time - days(1));
  say(alice, bob);
  EXPECT_EQ(unhealed()[0], std::nullopt);
  clocks->pass(days(1));
  EXPECT_EQ(unhealed()[0], both[0]);
  converse();
  EXPECT_EQ(unhealed(), neither);
}

}  // namespace
}  // namespace pqwrap::testing

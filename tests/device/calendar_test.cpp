// What a home believes of the date, whatever its clock does.
#include "base/calendar.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/limits.hpp"

namespace pqwrap::testing {
namespace {

using std::chrono::days;
using std::chrono::hours;

constexpr Time new_year = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

// The day that has surely come, after a run on each of these days.
long passed_after(std::initializer_list<int> runs) {
  Calendar calendar(new_year);
  for (const int day : runs) calendar.begin_run(new_year + days(day));
  return std::chrono::floor<days>(calendar.dates().passed - new_year).count();
}

TEST(BelievedDate, KeepsUpWithDailyUse) { EXPECT_EQ(passed_after({1, 2, 4, 6, 7}), 7); }

TEST(BelievedDate, IsThatOfTheRunBeforeWithMonthlyUse) {
  EXPECT_EQ(passed_after({30}), 0);
  EXPECT_EQ(passed_after({30, 60, 90}), 60);
}

TEST(BelievedDate, TakesAJumpFromARunADayLater) {
  EXPECT_EQ(passed_after({365, 365, 365}), 0);
  EXPECT_EQ(passed_after({365, 366}), 366);
}

TEST(BelievedDate, RecoversFromAClockThatWasLongWrong) {
  EXPECT_EQ(passed_after({365, 366, 2}), 2);
  EXPECT_EQ(passed_after({365, 366, 2, 3, 365}), 3);
  EXPECT_EQ(passed_after({-365, -364, 2, 3}), 3);
}

TEST(BelievedDate, FollowsTheTimeThatARunHasWatchedPass) {
  Calendar calendar(new_year);
  calendar.advance(new_year + days(100), days(100));
  EXPECT_EQ(calendar.dates().passed, new_year + days(100));
  // Asleep for a week, which only the next run can bear out.
  calendar.advance(new_year + days(107));
  calendar.advance(new_year + days(117), days(10));
  EXPECT_EQ(calendar.dates().passed, new_year + days(110));
}

TEST(BelievedDate, NeedsNoNewRunOnceTheClockIsPutRight) {
  Calendar calendar(new_year);
  calendar.begin_run(new_year + days(365));
  calendar.advance(new_year);
  EXPECT_EQ(calendar.dates().start_of(), undated);
  calendar.advance(new_year + days(1), days(1));
  EXPECT_EQ(calendar.dates().start_of(), new_year + days(1));
}

// Runs come at any distance, and one of them, of any length, has a clock that is wrong by anything.
TEST(BelievedDate, IsNeverFarAheadThroughOneWrongRun) {
  for (unsigned seed = 0; seed < 20000; ++seed) {
    std::mt19937 random(seed);
    const auto some_time = [&] { return hours(random() % (2U << (random() % 14))); };
    Time truth = new_year;
    Calendar calendar(truth);
    const auto wrong_run = random() % 6;
    for (unsigned run = 0; run < 8; ++run) {
      const hours error = run != wrong_run ? hours(0) : some_time() * (random() % 2 == 0 ? 1 : -1);
      truth += some_time();
      calendar.begin_run(truth + error);
      for (auto looks = random() % 4;; --looks) {
        ASSERT_LE(calendar.dates().passed, truth + limits::clock_error) << seed;
        if (looks == 0) break;
        const hours watched = some_time();
        truth += watched;
        calendar.advance(truth + error, watched);
      }
    }
    for (int day = 1; day <= 4; ++day) calendar.begin_run(truth + days(day));
    ASSERT_EQ(calendar.dates().passed, truth + days(4)) << seed;
  }
}

}  // namespace
}  // namespace pqwrap::testing

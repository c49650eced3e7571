// What a home believes of the date: docs/storage.md, "The clock".
//
// One run cannot tell a clock that is a year ahead from a year without use. So a jump of the clock
// deletes nothing until a later run has confirmed it.
#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "pqwrap/types.hpp"

namespace pqwrap {

// The last second of the year 9999. No stored or sent date is later, so no sum with one overflows.
inline constexpr Time latest_time{std::chrono::seconds(253402300799)};
// The start of an age that has not begun to count. Dates::start_of() gives it a date.
inline constexpr Time undated = latest_time;

// The nearest date to the clock's at which every record, and every card's expiry, can be written.
[[nodiscard]] Time usable_date(Time clock);
// As 2030-01-31, in UTC.
[[nodiscard]] std::string day_of(Time time);

// The dates for one transaction.
struct Dates {
  // What the clock says. It may refuse, or go on a card, but must never delete.
  Time today;
  // The latest date that has surely come. Only this may delete.
  Time passed;
  // The clock has gone back, and no later run has confirmed that.
  bool clock_went_back = false;

  // The date from which to count an age that was recorded as starting at `start`. One that is
  // undated, or was dated by a clock that was ahead, starts today.
  [[nodiscard]] Time start_of(Time start = undated) const {
    return clock_went_back ? start : std::min(start, today);
  }
  [[nodiscard]] bool has_passed(Time date) const { return passed >= date; }
};

// The stored record of the clock's readings.
class Calendar {
 public:
  Calendar() = default;
  // For a home that was last known to be in use at `date`.
  explicit Calendar(Time date) : passed_(date), reading_(date) {}

  // Takes a run's first reading of the clock.
  void begin_run(Time today);
  // Takes a later one. `watched` is how long this run has been going since the last.
  void advance(Time today, std::chrono::seconds watched = {});

  // The date, as far as the clock has been confirmed. It is after today's if that has gone back.
  [[nodiscard]] Time believed() const { return passed_; }
  [[nodiscard]] Dates dates() const;
  // Whether enough has happened since `stored` to be worth a write.
  [[nodiscard]] bool has_moved_from(const Calendar& stored) const;

  bool operator==(const Calendar&) const = default;
  static auto fields(auto& self) { return std::tie(self.passed_, self.reading_, self.jump_); }

 private:
  // The last time that the clock moved further than the passing of time explains.
  struct Jump {
    Time to;
    bool back = false;

    bool operator==(const Jump&) const = default;
    static auto fields(auto& self) { return std::tie(self.to, self.back); }
  };

  // Believes the last reading, if the clock has since gone on from its jump for long enough.
  void confirm_jump(Time today);

  Time passed_;  // The last reading, less every jump that has not been confirmed.
  Time reading_;
  std::optional<Jump> jump_;
};

}  // namespace pqwrap

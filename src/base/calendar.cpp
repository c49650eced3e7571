#include "base/calendar.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/limits.hpp"

namespace pqwrap {

Time usable_date(Time clock) {
  return std::clamp<Time>(clock, Time(), latest_time - 2 * limits::longest_card_life);
}

std::string day_of(Time time) {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&seconds, &parts))};
}

void Calendar::begin_run(Time today) {
  confirm_jump(today);
  advance(today);
}

void Calendar::advance(Time today, std::chrono::seconds watched) {
  // A clock that has come back to the date that we believe needs no second witness.
  if (std::chrono::abs(reading_ - passed_) <= limits::clock_error) confirm_jump(today);

  const std::chrono::seconds step = today - reading_;
  if (step >= -limits::clock_error && step <= watched + limits::clock_error) {
    passed_ = jump_ ? usable_date(passed_ + step) : today;
  } else {
    jump_ = Jump{.to = today, .back = today < std::max(reading_, passed_) - limits::clock_error};
  }
  reading_ = today;
}

Dates Calendar::dates() const {
  return {.today = reading_,
          .passed = std::min(passed_, reading_),
          .clock_went_back = jump_ && jump_->back};
}

bool Calendar::has_moved_from(const Calendar& stored) const {
  return jump_ != stored.jump_ ||
         std::chrono::abs(reading_ - stored.reading_) >= limits::calendar_interval;
}

void Calendar::confirm_jump(Time today) {
  if (!jump_ || today < jump_->to + limits::jump_confirmation) return;
  passed_ = std::min(reading_, today);
  jump_.reset();
}

}  // namespace pqwrap

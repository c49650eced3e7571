#include "device/timekeeper.hpp"

namespace pqwrap::device {
namespace {

using std::chrono::floor;
using std::chrono::seconds;

}  // namespace

Moment Timekeeper::now() const {
  const contacts::Instant clock = environment_->clock();
  const Time today = usable_date(floor<seconds>(clock));
  const std::scoped_lock lock(mutex_);
  std::optional<Calendar> calendar = calendar_;
  if (!calendar) return {.instant = clock, .dates = {.today = today, .clock_went_back = true}};
  calendar->advance(today);
  return {.instant = std::max<contacts::Instant>(clock, calendar->believed()),
          .dates = calendar->dates()};
}

Calendar Timekeeper::update(const std::optional<Calendar>& stored) {
  const std::scoped_lock lock(mutex_);
  const Time today = usable_date(floor<seconds>(environment_->clock()));
  const messaging::RunningTime running = environment_->running_time();
  if (!calendar_) {
    calendar_ = stored.value_or(Calendar(today));
    calendar_->begin_run(today);
  } else if (stored && stored != last_stored_ && stored != calendar_) {
    calendar_ = stored;
    calendar_->advance(today);
  } else {
    calendar_->advance(today, floor<seconds>(running - updated_at_));
  }
  last_stored_ = stored;
  updated_at_ = running;
  return *calendar_;
}

}  // namespace pqwrap::device

// One run's readings of the clock, beside the Calendar that its home has stored.
#pragma once

#include <mutex>

#include "base/calendar.hpp"
#include "messaging/local.hpp"

namespace pqwrap::device {

// The time of one transaction.
struct Moment {
  // The clock's reading or, if the clock has gone back, the later time that we still believe.
  contacts::Instant instant;
  Dates dates;
};

// Threads may share it.
class Timekeeper {
 public:
  explicit Timekeeper(const messaging::Environment& environment) : environment_(&environment) {}

  // Before the first update() it lets nothing be dated or deleted.
  [[nodiscard]] Moment now() const;
  // Reads the clock, going on from `stored` if another run has written that. Gives what to store.
  Calendar update(const std::optional<Calendar>& stored);

 private:
  const messaging::Environment* environment_;

  mutable std::mutex mutex_;
  std::optional<Calendar> calendar_;
  std::optional<Calendar> last_stored_;
  messaging::RunningTime updated_at_{};
};

}  // namespace pqwrap::device

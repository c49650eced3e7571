#pragma once

#include <chrono>
#include <tuple>
#include <vector>

namespace pqwrap::contacts {

// A reading of the device's clock.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;
// Milliseconds since 1970 by a message's author. With the author, it is the message's identity.
using Timestamp = std::uint64_t;

[[nodiscard]] constexpr Timestamp timestamp_of(Instant instant) {
  return instant < Instant() ? 0 : static_cast<Timestamp>(instant.time_since_epoch().count());
}

// A set of timestamps in bounded room. When it is full it takes in a gap, and so never forgets.
class TimeSpans {
 public:
  // Both ends are included.
  void add(Timestamp first, Timestamp last);
  void add(const TimeSpans& other);
  // Takes in the oldest gap and not the smallest, so that the latest times stay exact.
  void add_keeping_recent(Timestamp time);
  // Ends the span that reaches from before `now` to beyond `horizon`, if there is one.
  void cut(Timestamp now, Timestamp horizon);

  [[nodiscard]] bool contains(Timestamp time) const;
  [[nodiscard]] std::size_t size() const { return spans_.size(); }
  [[nodiscard]] bool empty() const { return spans_.empty(); }

  static auto fields(auto& self) { return std::tie(self.spans_); }

 private:
  struct Span {
    Timestamp first = 0;
    Timestamp last = 0;

    static auto fields(auto& self) { return std::tie(self.first, self.last); }
  };

  std::vector<Span> spans_;  // In order, and apart.
};

}  // namespace pqwrap::contacts

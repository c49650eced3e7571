#include "contacts/time_spans.hpp"

#include <algorithm>

#include "contacts/limits.hpp"

namespace pqwrap::contacts {

void TimeSpans::add(Timestamp first, Timestamp last) {
  if (first > last) return;
  Span added{.first = first, .last = last};
  std::erase_if(spans_, [&](const Span& span) {
    if (span.last < first || span.first > last) return false;
    added = {.first = std::min(added.first, span.first), .last = std::max(added.last, span.last)};
    return true;
  });
  spans_.insert(std::ranges::upper_bound(spans_, added.first, {}, &Span::first), added);
  if (spans_.size() <= limits::time_spans) return;

  const auto gap_after = [&](std::size_t at) { return spans_[at + 1].first - spans_[at].last; };
  std::size_t nearest = 0;
  for (std::size_t at = 1; at + 1 < spans_.size(); ++at) {
    if (gap_after(at) < gap_after(nearest)) nearest = at;
  }
  spans_[nearest + 1].first = spans_[nearest].first;
  spans_.erase(spans_.begin() + static_cast<std::ptrdiff_t>(nearest));
}

void TimeSpans::add(const TimeSpans& other) {
  for (const Span& span : other.spans_) add(span.first, span.last);
}

void TimeSpans::add_keeping_recent(Timestamp time) {
  if (contains(time)) return;
  if (spans_.size() >= limits::time_spans) {
    spans_[1].first = spans_[0].first;
    spans_.erase(spans_.begin());
  }
  add(time, time);
}

void TimeSpans::cut(Timestamp now, Timestamp horizon) {
  for (Span& span : spans_) {
    if (span.first < now && span.last > horizon) span.last = now - 1;
  }
}

bool TimeSpans::contains(Timestamp time) const {
  return std::ranges::any_of(
      spans_, [&](const Span& span) { return span.first <= time && time <= span.last; });
}

}  // namespace pqwrap::contacts

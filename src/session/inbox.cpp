#include "session/inbox.hpp"

#include <limits>

#include "base/limits.hpp"

namespace pqwrap::session {
namespace {

bool can_reach(const Chain& chain, std::uint32_t counter) {
  return counter >= chain.next.counter && counter - chain.next.counter <= limits::counter_gap;
}

// Derives message keys only for the steps that there is room to keep.
std::vector<SkippedKey> step_to(Chain& chain, std::uint32_t counter) {
  std::vector<SkippedKey> keys;
  while (chain.next.counter < counter) {
    if (keys.size() < limits::oldest_skipped_keys ||
        counter - chain.next.counter <= limits::skipped_keys) {
      keys.push_back({.position = chain.next, .key = chain.take_key()});
    } else {
      chain.skip();
    }
  }
  return keys;
}

bool is_on(const std::optional<Chain>& chain, const Position& position) {
  return chain && chain->next.epoch == position.epoch;
}

}  // namespace

std::optional<Inbox::Lookup> Inbox::find(const Position& position) const {
  const auto skipped = std::ranges::find(skipped_, position, &SkippedKey::position);
  if (skipped != skipped_.end()) {
    return Lookup{.key = skipped->key.clone(), .skipped_since = skipped->since};
  }

  const std::optional<Chain>& source = is_on(upcoming_, position) ? upcoming_ : current_;
  // Stepping past the last counter would wrap around to spent ones.
  if (!is_on(source, position) || !can_reach(*source, position.counter) ||
      position.counter == std::numeric_limits<std::uint32_t>::max()) {
    return std::nullopt;
  }
  Chain chain = source->clone();
  Lookup lookup{.stepped_over = step_to(chain, position.counter)};
  lookup.key = chain.take_key();
  lookup.chain_after = std::move(chain);
  return lookup;
}

void Inbox::spend(const Header& header, Lookup lookup) {
  if (!lookup.chain_after) {
    std::erase_if(skipped_, [&](const SkippedKey& key) { return key.position == header.position; });
    return;
  }
  if (is_on(upcoming_, header.position)) {
    if (current_ && can_reach(*current_, header.previous))
      keep(step_to(*current_, header.previous));
    upcoming_.reset();
  }
  current_ = std::move(lookup.chain_after);
  keep(std::move(lookup.stepped_over));
}

std::uint32_t Inbox::frames_in(const EpochId& epoch) const {
  if (!current_) return 0;
  const Position& next = current_->next;
  return next.epoch == epoch || next.epoch.number == 0 ? next.counter : 0;
}

void Inbox::age(const Dates& dates) {
  for (SkippedKey& key : skipped_) key.since = dates.start_of(key.since);
  std::erase_if(skipped_, [&](const SkippedKey& key) {
    return dates.has_passed(key.since + limits::old_key_life);
  });
}

std::optional<Time> Inbox::oldest() const {
  if (skipped_.empty()) return std::nullopt;
  return std::ranges::min_element(skipped_, {}, &SkippedKey::since)->since;
}

void Inbox::keep(std::vector<SkippedKey> keys) {
  std::ranges::move(keys, std::back_inserter(skipped_));
  if (skipped_.size() > limits::oldest_skipped_keys + limits::skipped_keys) {
    skipped_.erase(skipped_.begin() + limits::oldest_skipped_keys,
                   skipped_.end() - limits::skipped_keys);
  }
}

}  // namespace pqwrap::session

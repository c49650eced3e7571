#include "contacts/policy.hpp"

#include "contacts/limits.hpp"

namespace pqwrap::contacts {

void RequiredTimes::track(bool required, Instant now) {
  if (required) {
    if (!since) since = timestamp_of(now);
    return;
  }
  if (since) past = until(now);
  since.reset();
}

void RequiredTimes::add(Timestamp message, Instant now) {
  past = until(now);
  past.add(message, message);
}

TimeSpans RequiredTimes::until(Instant now) const {
  TimeSpans all = past;
  if (since && *since < timestamp_of(now)) all.add(*since, timestamp_of(now) - 1);
  return all;
}

bool ConversationPolicy::binds(const Demand& demand) const {
  return demand.membership != Membership::outsider &&
         !std::ranges::contains(ignored, demand.account);
}

bool ConversationPolicy::is_bound() const {
  return std::ranges::any_of(demands, [&](const Demand& demand) { return binds(demand); });
}

bool ConversationPolicy::requires_by_itself() const {
  return chosen == Policy::require || inherited || is_bound();
}

bool ConversationPolicy::is_required(Policy fallback) const {
  return chosen.value_or(fallback) == Policy::require || requires_by_itself();
}

bool ConversationPolicy::add_demand(const Demand& demand) {
  for (Demand& known : demands) {
    if (known.account != demand.account || known.key != demand.key) continue;
    if (!demand.key && known.device != demand.device) continue;
    known.stamp = std::max(known.stamp, demand.stamp);
    if (demand.membership == Membership::member || known.membership == Membership::outsider) {
      known.membership = demand.membership;
    }
    return true;
  }
  if (std::cmp_greater_equal(std::ranges::count(demands, demand.account, &Demand::account),
                             limits::demands_per_account)) {
    return false;
  }
  if (demands.size() >= limits::demands) {
    const auto outsider = std::ranges::find(demands, Membership::outsider, &Demand::membership);
    if (outsider == demands.end()) return false;
    demands.erase(outsider);
  }
  demands.push_back(demand);
  return true;
}

void ConversationPolicy::lift_demand(const Demand& lifted, bool key_is_trusted) {
  std::erase_if(demands, [&](const Demand& known) {
    const bool same_source =
        known.key ? known.key == lifted.key : key_is_trusted && known.device == lifted.device;
    return known.account == lifted.account && same_source && known.stamp < lifted.stamp;
  });
}

bool was_required(const ConversationPolicy& policy, const HomeSettings& settings,
                  Timestamp message) {
  // It may have ended within this transaction, after the message was written.
  if (policy.times.since && *policy.times.since <= message) return true;
  return policy.times.past.contains(message) ||
         (!policy.chosen && settings.default_times.past.contains(message));
}

}  // namespace pqwrap::contacts

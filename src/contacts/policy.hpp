// Whether a conversation is under `require`, at whose wish, and when it was.
#pragma once

#include "contacts/peer.hpp"
#include "contacts/time_spans.hpp"

namespace pqwrap {

[[nodiscard]] constexpr bool is_known(Policy policy) { return policy <= Policy::require; }

}  // namespace pqwrap

namespace pqwrap::contacts {

// When something was under `require`. A message that bears such a time stays under it for good, so
// no retry or resend can let it out.
struct RequiredTimes {
  std::optional<Timestamp> since;  // Set while it is.
  TimeSpans past;

  // Notes whether it is under `require` now.
  void track(bool required, Instant now);
  // Notes a message that was under it, whatever clock its timestamp is from.
  void add(Timestamp message, Instant now);
  [[nodiscard]] TimeSpans until(Instant now) const;

  static auto fields(auto& self) { return std::tie(self.since, self.past); }
};

// What the host has said of the account that demands `require` in a group.
enum class Membership : std::uint8_t {
  unchecked = 0,
  member = 1,    // For good, since the server could fake that it has left.
  outsider = 2,  // Its demand binds nothing unless it turns out to be a member.
};

[[nodiscard]] constexpr bool is_known(Membership value) { return value <= Membership::outsider; }

// Another device's `require`. It stands until that device lifts it, or the user sets it aside.
struct Demand {
  std::string account;
  std::uint32_t device = 0;
  std::optional<Fingerprint> key;  // Absent if it came with none, as a withheld notice does.
  std::uint64_t stamp = 0;         // Of the latest frame that made it.
  Membership membership = Membership::unchecked;

  static auto fields(auto& self) {
    return std::tie(self.account, self.device, self.key, self.stamp, self.membership);
  }
};

struct ConversationPolicy {
  std::optional<Policy> chosen;  // Absent: the default.
  // `require` has followed here from an address or a key that this account says is its own.
  bool inherited = false;
  std::vector<Demand> demands;
  std::vector<std::string> ignored;  // The accounts whose demands the user has overridden.
  RequiredTimes times;
  // The user has accepted the demander's message request, without having written to them.
  bool accepted_by_user = false;
  bool counted = false;  // In HomeSettings' counts of conversations under `require`.

  [[nodiscard]] bool binds(const Demand& demand) const;
  // Whether another device's demand binds us.
  [[nodiscard]] bool is_bound() const;
  // Whether it is under `require` for any reason but the default.
  [[nodiscard]] bool requires_by_itself() const;
  [[nodiscard]] bool is_required(Policy fallback) const;

  // False if a limit leaves no room for it.
  [[nodiscard]] bool add_demand(const Demand& demand);
  // Takes a frame that says `auto`, in the form of the demand that it would end.
  void lift_demand(const Demand& lifted, bool key_is_trusted);

  static auto fields(auto& self) {
    return std::tie(self.chosen, self.inherited, self.demands, self.ignored, self.times,
                    self.accepted_by_user, self.counted);
  }
};

// What holds for all of a home's contacts.
struct HomeSettings {
  Policy default_policy = Policy::automatic;
  std::uint32_t rekey_interval = 0;
  RequiredTimes default_times;

  std::string own_account;  // Empty until Signal has shown it.
  // Messages written to a phone-number identity under `require`. Their retries may go to an account
  // that nothing has tied to it.
  TimeSpans required_by_number;
  // How many conversations are under `require` by themselves, not counting those of strangers.
  std::uint32_t required_people = 0;
  std::uint32_t required_groups = 0;

  static auto fields(auto& self) {
    return std::tie(self.default_policy, self.rekey_interval, self.default_times, self.own_account,
                    self.required_by_number, self.required_people, self.required_groups);
  }
};

// Whether a message with this timestamp was written while the conversation was under `require`.
[[nodiscard]] bool was_required(const ConversationPolicy& policy, const HomeSettings& settings,
                                Timestamp message);

}  // namespace pqwrap::contacts

// What the Signal layer keeps in a contact's record.
#pragma once

#include "pqwrap/types.hpp"
#include "seal/identity.hpp"
#include "session/backoff.hpp"

namespace pqwrap::device {

using sealing::Fingerprint;
using ContactId = std::array<std::uint8_t, 16>;

// One device of a Signal account.
struct Endpoint {
  std::uint32_t device = 0;
  // The key that we wrap for. Until a session there proves it, it may be one that another contact
  // holds, or a stranger's.
  std::optional<Fingerprint> key;
  std::optional<Fingerprint> waiting;  // Shown there since, and not accepted.
  bool proven = false;

  // The layer has pinned `key` beside or in place of another, and the contact's text says so.
  bool is_new = false;
  std::optional<Time> announced;  // When it first did.

  bool has_our_card = false;
  session::Backoff card_backoff;
  std::uint64_t last_stamp = 0;

  void take(const Fingerprint& new_key) {
    *this = {.device = device, .key = new_key, .last_stamp = last_stamp};
  }

  static auto fields(auto& self) {
    return std::tie(self.device, self.key, self.waiting, self.proven, self.is_new, self.announced,
                    self.has_our_card, self.card_backoff, self.last_stamp);
  }
};

// Another device's `require`. It stands until that device lifts it, or the user removes the device.
struct Demand {
  Fingerprint by{};
  std::uint64_t stamp = 0;

  static auto fields(auto& self) { return std::tie(self.by, self.stamp); }
};

struct Member {
  ContactId contact{};
  std::uint64_t seen = 0;  // The group's `latest_sent` at the time. If older, the member has left.

  static auto fields(auto& self) { return std::tie(self.contact, self.seen); }
};

struct SignalState {
  std::vector<Endpoint> endpoints;
  std::vector<Demand> demands;
  bool ever_required = false;  // We have sent something under `require` here.

  std::vector<Member> members;
  std::uint64_t latest_sent = 0;   // The timestamp of our latest message to the group.
  bool awaits_recipients = false;  // That went by sender key, and its copies are not counted yet.

  Copies copies;
  std::uint64_t marked = 0;
  std::uint64_t refused = 0;

  static auto fields(auto& self) {
    return std::tie(self.endpoints, self.demands, self.ever_required, self.members,
                    self.latest_sent, self.awaits_recipients, self.copies.wrapped,
                    self.copies.stock, self.copies.withheld, self.marked, self.refused);
  }
};

}  // namespace pqwrap::device

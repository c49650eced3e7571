// Who has vouched for and retired whom among one contact's keys: docs/protocol.md, D5 and D6.
//
// This is bookkeeping over fingerprints. It touches no store, and what it concludes reaches a
// device's trust only as an event of trust.hpp.
#pragma once

#include "contacts/trust.hpp"
#include "siblings/roster.hpp"

namespace pqwrap::contacts {

// How far a key is relied on, in rising order.
enum class Level : std::uint8_t { none = 0, first_use = 1, accepted = 2, verified = 3 };

[[nodiscard]] constexpr bool is_known(Level level) { return level <= Level::verified; }

// The facts of D5 about one key.
struct KeyFacts {
  sealing::Fingerprint fingerprint{};
  bool has_identity = false;  // It is one of the contact's devices, and not a mere fingerprint.
  Level own = Level::none;    // What it has without any vouch.
  Level lent = Level::none;   // What a vouch gave it.
  std::uint8_t depth = 0;     // How many vouches `lent` came through.
  siblings::Fingerprints vouched_by;
  siblings::Fingerprints retired_by;
  bool proved = false;   // It has itself shown that it is this contact's.
  bool ousted = false;   // A statement ended its trust, so it may still object.
  bool removed = false;  // By the user, whom no vouch overrules.

  [[nodiscard]] bool is_retired() const { return !retired_by.empty(); }
  // Whether the user, or the key itself, has said that it is this contact's.
  [[nodiscard]] bool belongs() const { return own >= Level::accepted || proved; }
  // Whether it is trusted on nothing but another key's word for that.
  [[nodiscard]] bool is_unproved() const { return lent != Level::none && !belongs(); }

  bool operator==(const KeyFacts&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.fingerprint, self.has_identity, self.own, self.lent, self.depth,
                    self.vouched_by, self.retired_by, self.proved, self.ousted, self.removed);
  }
};

// What is known of one of the contact's devices apart from any statement.
struct DeviceFacts {
  sealing::Fingerprint fingerprint{};
  Level own = Level::none;
  bool proved = false;
};

class Lineage {
 public:
  using Fingerprint = sealing::Fingerprint;

  Lineage() = default;
  Lineage(std::vector<KeyFacts> keys, bool disputed);

  // In ascending order of fingerprint.
  [[nodiscard]] const std::vector<KeyFacts>& keys() const { return keys_; }
  [[nodiscard]] const KeyFacts* find(const Fingerprint& fingerprint) const;
  [[nodiscard]] bool is_disputed() const { return disputed_; }
  [[nodiscard]] Level level(const KeyFacts& key) const;
  [[nodiscard]] bool is_trusted(const KeyFacts& key) const;
  // Whether its vouches count, and its retirements start no dispute.
  [[nodiscard]] bool in_good_standing(const Fingerprint& fingerprint) const;
  // Whether it is in good standing, and not at the end of the longest chain.
  [[nodiscard]] bool can_vouch(const Fingerprint& fingerprint) const;
  // What the statements come to for one key, if anything.
  [[nodiscard]] std::optional<TrustEvent> verdict(const Fingerprint& fingerprint) const;
  // Whether any statement or removal has left a trace.
  [[nodiscard]] bool has_history() const;

  // D5, steps 1 to 4. `offered` are the keys whose identities came too, and are free to be pinned.
  // Those that are taken have `has_identity` afterwards. True if the sender is to be acknowledged.
  bool apply_roster(const Fingerprint& sender, const siblings::Roster& roster,
                    const siblings::Fingerprints& offered);
  // For a contact that is our own account: takes our roster's retirements, as the user's word.
  void obey(const Fingerprint& self, const siblings::Roster& roster);

  // Says which keys are the contact's devices now. What was said about any other stays.
  void set_devices(std::span<const DeviceFacts> devices);
  // D6: the user has verified this key of a disputed contact.
  void settle(const Fingerprint& verified);
  // D6: the user has removed this key. It loses all trust, and so do those that it vouched for.
  void remove(const Fingerprint& fingerprint);
  // Ends all trust that was lent by keys which were pinned on first use.
  void withdraw_first_use();
  // Takes what is known of the same person from a bundle (D2), or under another name.
  void merge(const Lineage& other);

  bool operator==(const Lineage&) const = default;
  static auto fields(auto& self) { return std::tie(self.keys_, self.disputed_); }

 private:
  [[nodiscard]] KeyFacts* find_mutable(const Fingerprint& fingerprint);
  KeyFacts& find_or_add(const Fingerprint& fingerprint);
  // Null if the key is new, and there is no room.
  [[nodiscard]] KeyFacts* named_in_roster(const Fingerprint& fingerprint);
  void forget_unnamed();

  void vouch(const Fingerprint& sender, const siblings::Roster& roster,
             const siblings::Fingerprints& offered);
  void retire(const Fingerprint& sender, const siblings::Roster& roster);
  // Marks the keys that were trusted in `before` and are not now, and gives their facts from then.
  std::vector<KeyFacts> oust(const Lineage& before);
  void cut(const Fingerprint& from, siblings::Fingerprints spared);
  void spread();
  [[nodiscard]] bool lend_to(KeyFacts& key);

  std::vector<KeyFacts> keys_;
  bool disputed_ = false;
};

}  // namespace pqwrap::contacts

// All that is kept about one person or group, and what follows from that record alone.
#pragma once

#include "contacts/lineage.hpp"
#include "contacts/peer.hpp"
#include "contacts/policy.hpp"
#include "contacts/trust.hpp"
#include "session/backoff.hpp"

namespace pqwrap::contacts {

// Who gave a contact its name. A name gives way to one from a later source in this list.
enum class NameSource : std::uint8_t { placeholder = 0, card = 1, host = 2, user = 3 };

[[nodiscard]] constexpr bool is_known(NameSource source) { return source <= NameSource::user; }

// One key that a contact has been given, or has shown.
struct ContactKey {
  Fingerprint fingerprint{};
  KeyTrust trust = KeyTrust::unknown;
  KeyTrust own =
      KeyTrust::unknown;  // What that would be if the contact's devices had said nothing.
  // Whether the key is listed under this contact, as it is under one at most. Otherwise another
  // had it first, and it serves only at the Signal address that showed it.
  bool held = false;
  // The Signal device from which a confirmed frame last came under this key.
  std::optional<std::uint32_t> proved_at;
  std::optional<Time> announced;  // When text first announced it.

  static auto fields(auto& self) {
    return std::tie(self.fingerprint, self.trust, self.own, self.held, self.proved_at,
                    self.announced);
  }
};

// Whether a device that has shown a key still seems to have the layer. Anyone can forge the
// evidence, so it decides only what the device gets beside or instead of a frame.
enum class LayerPresence : std::uint8_t {
  present = 0,
  doubted = 1,  // It has sent a stock message without a card, or has been linked anew.
  gone = 2,     // After that, it has acknowledged a message in stock too.
};

[[nodiscard]] constexpr bool is_known(LayerPresence layer) { return layer <= LayerPresence::gone; }

// One device of a Signal account.
struct SignalDevice {
  std::uint32_t number = 0;
  std::optional<Fingerprint> key;  // The key that we wrap for.
  // A different key that this address has presented. It is unused until the user accepts it.
  std::optional<Fingerprint> waiting;

  LayerPresence layer = LayerPresence::present;
  std::uint32_t registration = 0;  // Signal's registration id, or zero if the host has not said.
  bool has_our_card = false;
  session::Backoff card_backoff;
  std::uint64_t last_stamp = 0;  // Of our last frame for it.

  // Makes `new_key` the one that we wrap for, and forgets what we knew of the last.
  void take(const Fingerprint& new_key);

  static auto fields(auto& self) {
    return std::tie(self.number, self.key, self.waiting, self.layer, self.registration,
                    self.has_our_card, self.card_backoff, self.last_stamp);
  }
};

// An account's part in one group.
struct GroupPart {
  ContactId group{};
  Timestamp seen = 0;  // The group's `latest_sent` at the time. If older, the member has left.

  static auto fields(auto& self) { return std::tie(self.group, self.seen); }
};

// The members are listed in a record of their own, since each copy of a message rewrites this one.
struct GroupState {
  Timestamp latest_sent = 0;       // Of our latest message to the group.
  bool awaits_recipients = false;  // That went by sender key, and its copies are not counted yet.

  static auto fields(auto& self) { return std::tie(self.latest_sent, self.awaits_recipients); }
};

struct StoredCopies : Copies {
  static auto fields(auto& self) { return std::tie(self.wrapped, self.stock, self.withheld); }
};

// The copies of one message for one account's devices, which leave together or not at all.
struct Batch {
  Timestamp timestamp = 0;
  std::vector<std::uint32_t> devices;
  StoredCopies counted;
  bool failed = false;

  static auto fields(auto& self) {
    return std::tie(self.timestamp, self.devices, self.counted, self.failed);
  }
};

// What `pqwrap status` shows of a conversation.
struct Statistics {
  std::optional<Time> last_message;
  StoredCopies copies;
  std::uint64_t marked = 0;
  std::uint64_t refused = 0;

  static auto fields(auto& self) {
    return std::tie(self.last_message, self.copies, self.marked, self.refused);
  }
};

// A person or a group. With an address, it is a Signal conversation too.
struct ContactRecord {
  ContactId id{};
  std::string name;  // Empty in a record that stands in for one which is not kept.
  NameSource name_source = NameSource::placeholder;
  std::string suggested_name;  // What the card or the host gave, before any digits were added.

  std::vector<ContactKey> keys;
  Lineage lineage;  // Empty until one of its devices vouches for another, or retires one.
  // It stays set when the verified key goes, so that the next card is not taken on trust.
  bool ever_verified = false;
  // The same is true of a phone-number identity that this account says is its own.
  bool inherits_verification = false;
  ConversationPolicy policy;

  std::string address;  // A service id or a group id.
  bool is_group = false;
  bool is_own = false;         // Our own account.
  bool acquainted = false;     // The user has written to it or made a choice about it: no stranger.
  bool invited = false;        // The user has sent it an invitation.
  bool has_protected = false;  // A protected message has been part of this conversation.
  bool claimed = false;  // Of a phone-number identity: an account has said that it is its own.
  std::vector<SignalDevice> devices;
  std::vector<std::string> phone_identities;  // Those that it says are its own.
  std::vector<GroupPart> groups;              // Those that it has taken part in.
  GroupState group;
  Timestamp latest_wrapped = 0;  // Of our latest message to this group that a member got wrapped.
  // Our last copies for this group went under `require`, so its members may still be bound by them.
  bool must_announce_end_of_require = false;
  Batch last_batch;
  Statistics statistics;

  [[nodiscard]] bool is_recorded() const { return !name.empty(); }
  [[nodiscard]] bool is_stranger() const { return !acquainted && !is_own; }
  // Null if it has no such key.
  [[nodiscard]] const ContactKey* find_key(const Fingerprint& key) const;
  [[nodiscard]] KeyTrust trust_of(const Fingerprint& key) const;
  [[nodiscard]] bool has_approved_key() const;
  // Whether nothing ties one of its keys to it but a card that it showed, or a vouch. Anyone can do
  // either with another's key, and that must not shut the key's owner out.
  [[nodiscard]] bool only_claims(const Fingerprint& key) const;
  // The lineage, with an entry for each key that is held.
  [[nodiscard]] Lineage current_lineage() const;
  [[nodiscard]] bool is_proved(const Fingerprint& key, std::uint32_t device) const;
  // Whose sessions carry what passes between us and that device under that key.
  [[nodiscard]] PeerId peer_id_at(std::uint32_t device, const Fingerprint& key) const;
  // The claims that its devices make.
  [[nodiscard]] std::vector<PeerId> claims() const;

  // Made now if it is new. That ends the life of references to the others.
  SignalDevice& device(std::uint32_t number);
  // The one writer of trust. A key that becomes `unknown` leaves the record.
  void apply(const Fingerprint& key, TrustEvent event);
  // Brings trust up to date after a change to the lineage, or to which keys are held or proved.
  void follow_lineage();
  // The key must be one of the record's.
  ContactKey& key(const Fingerprint& key);
  // Copies from a later state of this record the fields that are harmless to lose: counts, dates,
  // and whose turn it is to send a card. No key, trust or policy follows from them.
  void take_activity(const ContactRecord& later);

  static auto fields(auto& self) {
    return std::tie(self.id, self.name, self.name_source, self.suggested_name, self.keys,
                    self.lineage, self.ever_verified, self.inherits_verification, self.policy,
                    self.address, self.is_group, self.is_own, self.acquainted, self.invited,
                    self.has_protected, self.claimed, self.devices, self.phone_identities,
                    self.groups, self.group, self.latest_wrapped, self.must_announce_end_of_require,
                    self.last_batch, self.statistics);
  }
};

// What a confirmed session with a contact's key is worth in Signal: `pinned`, `verified`, or
// `changed` for one that waits or that the layer pinned beside a key which the user has verified.
[[nodiscard]] Trust trust_in_signal(const ContactRecord& contact, const Fingerprint& key);
// The same for pasted messages. Signal's own encryption must not be able to add a reader there, so
// any key that the user has approved outranks those that the layer pinned.
[[nodiscard]] Trust trust_outside_signal(const ContactRecord& contact, const Fingerprint& key);

enum class Direction : std::uint8_t { sent, received };

}  // namespace pqwrap::contacts

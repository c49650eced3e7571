// A device's stored records, apart from its sessions.
#pragma once

#include "device/signal_state.hpp"
#include "pqwrap/device.hpp"
#include "seal/card.hpp"

namespace pqwrap {

[[nodiscard]] constexpr bool is_known(Policy policy) { return policy <= Policy::require; }

}  // namespace pqwrap

namespace pqwrap::device {

struct StoredIdentity {
  Kem kem = Kem::ml_kem_768;
  crypto::KemSeed seed;
  std::string name;

  static auto fields(auto& self) { return std::tie(self.kem, self.seed, self.name); }
};

// For a value that a caller has cast from a number.
[[nodiscard]] inline Result<> check_policy(Policy policy) {
  if (!is_known(policy)) return fail(Errc::invalid_argument, "there is no such policy");
  return {};
}

struct StoredSettings : Settings {
  static auto fields(auto& self) { return std::tie(self.default_policy, self.rekey_interval); }
};

// How a device came to be a contact's, in rising order of trust.
enum class Standing : std::uint8_t {
  changed = 0,    // It waits for the user, or another key has replaced it.
  first_use = 1,  // Pinned when its card arrived over Signal.
  accepted = 2,   // Added or accepted by the user.
  verified = 3,
};

[[nodiscard]] constexpr bool is_known(Standing standing) { return standing <= Standing::verified; }

// Another device: a contact's, or a stranger.
struct Peer {
  Fingerprint fingerprint{};
  sealing::PublicIdentity identity;
  std::optional<sealing::Prekey> prekey;
  std::optional<ContactId> contact;  // Of a stranger, only a claim.
  Standing standing = Standing::changed;
  bool ever_confirmed = false;  // From then on, only a session may bring a new prekey.
  Time seen;                    // When it last came up as a stranger.

  [[nodiscard]] static Peer of(const sealing::PublicIdentity& identity);
  [[nodiscard]] static Peer of(const sealing::Card& card);
  // Whether the user has added, accepted or verified it.
  [[nodiscard]] bool is_approved() const { return standing >= Standing::accepted; }
  // By its standing alone. trust_in() also weighs the contact's other devices.
  [[nodiscard]] Trust trust() const;
  [[nodiscard]] Identity describe() const;

  static auto fields(auto& self) {
    return std::tie(self.fingerprint, self.identity, self.prekey, self.contact, self.standing,
                    self.ever_confirmed, self.seen);
  }
};

struct ContactRecord {
  ContactId id{};
  std::string name;
  std::vector<Fingerprint> devices;
  std::optional<Policy> policy;  // Absent: the default.

  // The Signal layer keeps the rest.
  std::string address;
  bool is_group = false;
  std::optional<Time> last_message;
  SignalState signal;

  static auto fields(auto& self) {
    return std::tie(self.id, self.name, self.devices, self.policy, self.address, self.is_group,
                    self.last_message, self.signal);
  }
};

}  // namespace pqwrap::device

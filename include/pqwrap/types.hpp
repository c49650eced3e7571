// The plain values that a Device takes and returns.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pqwrap/bytes.hpp"
#include "pqwrap/error.hpp"

namespace pqwrap {

using Time = std::chrono::sys_seconds;

enum class Kem : std::uint8_t { ml_kem_768 = 1, ml_kem_1024 = 2, x_wing = 3 };

// Only `pinned` and `verified` say who wrote a message. With the others the sender is a claim.
enum class Trust : std::uint8_t {
  anonymous = 0,    // Sealed: anyone may have made it.
  unknown = 1,      // From an identity that is no contact's.
  unconfirmed = 2,  // Names a contact's identity, in a first message, which anyone can forge.
  pinned = 3,
  verified = 4,  // Pinned, and the safety number was compared.
  changed = 5,   // From a contact's key that waits to be accepted, or is retired.
};

// What the Signal layer does about devices without pqwrap.
enum class Policy : std::uint8_t { automatic = 0, require = 1 };

// "ml-kem-768", "ml-kem-1024" or "x-wing"; the enumerator's name; "auto" or "require".
[[nodiscard]] PQWRAP_API std::string_view to_string(Kem kem);
[[nodiscard]] PQWRAP_API std::string_view to_string(Trust trust);
[[nodiscard]] PQWRAP_API std::string_view to_string(Policy policy);
[[nodiscard]] PQWRAP_API Result<Kem> parse_kem(std::string_view name);
[[nodiscard]] PQWRAP_API Result<Policy> parse_policy(std::string_view name);

// The public face of one device.
struct Identity {
  std::string name;         // Chosen by its owner. Valid UTF-8 without control characters.
  std::string fingerprint;  // 64 hex digits, over the key, its KEM and the name.
  Kem kem = Kem::ml_kem_768;
};

struct ContactDevice {
  Identity identity;
  Trust trust = Trust::pinned;  // pinned, verified or changed.
  bool confirmed = false;       // A session has proved that the peer holds the key.
  std::optional<Time> prekey_expires;
};

// A contact's device with which the session's keys have not been renewed for 30 days or 100
// messages. Renewing them takes a message each way.
struct UnhealedDevice {
  Identity identity;
  Time since;  // A copy of either device from this date on reads all that passes between them.
};

// Copies that the Signal layer has sent, one for each destination device.
struct Copies {
  std::uint64_t wrapped = 0;
  std::uint64_t stock = 0;
  std::uint64_t withheld = 0;
};

// A person, or a Signal group.
struct Contact {
  std::string name;
  std::vector<ContactDevice> devices;
  Policy policy = Policy::automatic;  // Ours: set for this contact, or else the default.
  bool peer_requires = false;         // The other side's `require` binds us too.
  std::optional<Time> last_message;
  std::string address;  // The Signal service id or group id, if there is one.
  bool is_group = false;
  std::vector<std::string> members;  // Of a group, by contact name.
  Copies copies;
  // Unprotected messages that the Signal layer has received: shown with a mark, or not at all.
  std::uint64_t marked = 0;
  std::uint64_t refused = 0;
};

// Another device's wish for `require` in a Signal conversation.
struct Demand {
  std::string contact;                // Whose device it is: a name, or else a service id.
  std::optional<std::string> device;  // Its fingerprint, if it has shown a key.
  bool overridden = false;            // The user has set it aside, so it binds nothing.
};

// An identity that waits for Device::accept.
struct Stranger {
  Identity identity;
  std::optional<std::string> claims;  // The contact whose device it seems to be.
  Time seen;
};

// One line of a safety number. A device's line reads the same wherever it is shown.
struct SafetyLine {
  Identity identity;
  std::string digits;  // Groups of five, apart by spaces.
};

// Our device and one of a contact's, in the same order on both sides.
struct SafetyNumber {
  std::string fingerprint;  // Of the contact's device: what Device::verify takes.
  SafetyLine first;
  SafetyLine second;
};

// Where a message came from.
struct Origin {
  Trust trust = Trust::anonymous;
  std::optional<std::string> sender;  // The contact. A mere claim unless pinned or verified.
  std::optional<Identity> device;     // Absent for a sealed message.
};

struct Opened : Origin {
  Bytes plaintext;
  std::optional<std::uint64_t> hold;  // What Device::release takes, if the key is held.
};

}  // namespace pqwrap

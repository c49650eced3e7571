// What a device says about its owner's other devices: docs/protocol.md, D3.
#pragma once

#include "seal/card.hpp"

namespace pqwrap::siblings {

using sealing::Fingerprint;
using Fingerprints = std::vector<Fingerprint>;
// What a hearer sends back for a roster, or for a sibling's keys.
using Acknowledgement = std::array<std::uint8_t, 8>;

// Another device of the same owner, with all that a contact needs in order to write to it.
struct Sibling {
  Fingerprint fingerprint{};
  sealing::PublicIdentity identity;
  sealing::Prekey prekey;

  [[nodiscard]] static Sibling of(sealing::Card card);
  // Checks both keys.
  [[nodiscard]] static Result<Sibling> parse(ByteView bytes);
  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] Acknowledgement id() const { return crypto::prefix<8>(fingerprint); }

  static auto fields(auto& self) { return std::tie(self.fingerprint, self.identity, self.prekey); }
};

// A roster as it travels. Each list is in ascending order, and no fingerprint is in both.
struct Roster {
  Fingerprints vouched;
  Fingerprints retired;

  [[nodiscard]] static Result<Roster> read(wire::Reader& reader);
  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] Acknowledgement id() const;
  [[nodiscard]] bool names(const Fingerprint& key) const;
  [[nodiscard]] bool empty() const { return vouched.empty() && retired.empty(); }
};

// Our own roster. Only the user adds to it.
class OwnRoster {
 public:
  // Starts to vouch for `sibling`, or takes its newer prekey. Fails, and changes nothing, if either
  // device is retired, if they have one key, or if there are too many.
  [[nodiscard]] Result<> link(const sealing::OwnIdentity& self, Sibling sibling);
  // Of a sibling, or of this device itself.
  void retire(const sealing::OwnIdentity& self, const Fingerprint& fingerprint);
  // For a sibling that another has retired. Either may be a thief, so we say nothing about it.
  void stop_vouching(const Fingerprint& fingerprint);

  // This device, once the roster is not empty.
  [[nodiscard]] const Fingerprint& owner() const { return owner_; }
  // In ascending order of fingerprint.
  [[nodiscard]] const std::vector<Sibling>& vouched() const { return vouched_; }
  // Those that we have stopped vouching for. The user may retire them, or link them again.
  [[nodiscard]] const std::vector<Sibling>& retired_by_sibling() const {
    return retired_by_sibling_;
  }
  // The oldest first.
  [[nodiscard]] const Fingerprints& retired() const { return retired_; }
  [[nodiscard]] bool vouches_for(const Fingerprint& fingerprint) const;
  [[nodiscard]] bool has_retired(const Fingerprint& fingerprint) const;
  [[nodiscard]] Roster as_told() const;

  static auto fields(auto& self) {
    return std::tie(self.owner_, self.vouched_, self.retired_by_sibling_, self.retired_);
  }

 private:
  void forget(const Fingerprint& fingerprint);

  Fingerprint owner_{};
  std::vector<Sibling> vouched_;
  std::vector<Sibling> retired_by_sibling_;
  Fingerprints retired_;
};

}  // namespace pqwrap::siblings

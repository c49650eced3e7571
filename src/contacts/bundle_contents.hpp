// The plaintext of a link bundle: docs/protocol.md, D1 and D2.
#pragma once

#include <map>

#include "contacts/lineage.hpp"
#include "pqwrap/types.hpp"

namespace pqwrap::contacts {

// A contact's device, without any session.
struct BundledDevice {
  sealing::PublicIdentity identity;
  std::optional<sealing::Prekey> prekey;
};

struct BundledContact {
  std::string name;
  std::optional<Policy> policy;  // Absent: the default.
  Bytes signal;                  // Its place in Signal, if it has one.
  Lineage lineage;
  // One for each key of the lineage that has an identity.
  std::map<sealing::Fingerprint, BundledDevice> devices;
};

struct BundleContents {
  siblings::Sibling maker;
  std::vector<siblings::Sibling> siblings;
  siblings::Fingerprints retired;  // The oldest first.
  Policy default_policy = Policy::automatic;
  std::uint32_t rekey_interval = 0;
  std::vector<BundledContact> contacts;

  // Checks every key, and that each identity has the fingerprint that it stands under.
  [[nodiscard]] static Result<BundleContents> parse(ByteView plaintext);
  [[nodiscard]] Result<crypto::SecretBytes> encode() const;
};

}  // namespace pqwrap::contacts

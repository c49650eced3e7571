// How Signal names accounts, devices and groups.
#pragma once

#include <optional>
#include <string>

#include "pqwrap/bytes.hpp"

namespace pqwrap::signal {

// libsignal reads a UUID in either case, so one account must not pass for two. This gives the
// lower case, after the "PNI:" that it may have, and leaves any other name as it is.
[[nodiscard]] std::string canonical_account(std::string name);

struct Address {
  std::string account;  // The service id, in its canonical form.
  std::uint32_t device = 0;
};

// What a frame is bound to, so that it opens between no other two addresses.
[[nodiscard]] Bytes context_for(const Address& sender, const Address& recipient);

// An account's lasting id (its ACI) has 16 bytes. A phone-number identity (a PNI) has one more.
[[nodiscard]] std::optional<std::string> service_id_from_bytes(ByteView bytes);
// For a field that can only be a phone-number identity, and so may lack that byte.
[[nodiscard]] std::optional<std::string> phone_identity_from_bytes(ByteView bytes);

// A group's id in base64, as Signal Desktop writes it, from its 32 bytes or from its master key.
[[nodiscard]] std::optional<std::string> group_from_id(ByteView id);
[[nodiscard]] std::optional<std::string> group_from_master_key(ByteView key);

}  // namespace pqwrap::signal

// The bounded list of identities that wait to be accepted.
#pragma once

#include "device/records.hpp"
#include "device/transaction.hpp"

namespace pqwrap::device {

// The oldest first.
[[nodiscard]] Result<std::vector<Peer>> list_strangers(const Transaction& transaction);
// Adds or renews one. If that makes too many, the oldest other one goes, with its sessions.
[[nodiscard]] Result<> save_stranger(Transaction& transaction, Peer stranger);
// The name of the contact that a peer belongs to or claims to, unless that has been removed.
[[nodiscard]] Result<std::optional<std::string>> contact_name_of(const Transaction& transaction,
                                                                 const Peer& peer);

}  // namespace pqwrap::device

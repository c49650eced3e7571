// Which key stands at a Signal address, and how far it is trusted.
#pragma once

#include "signal/policy.hpp"
#include "signal/scope.hpp"

namespace pqwrap::signal {

using device::Peer;

struct Placed {
  Footing footing = Footing::none;
  std::optional<Peer> peer;     // The key that we would wrap for.
  Trust trust = Trust::pinned;  // What a confirmed session with it is worth here.
};

[[nodiscard]] Result<Placed> key_at(const Transaction& transaction, const ContactRecord& contact,
                                    const Endpoint& endpoint);
[[nodiscard]] Result<bool> is_verified(const Transaction& transaction,
                                       const ContactRecord& contact);
// A pinned device or a stranger.
[[nodiscard]] Result<std::optional<Peer>> find_peer(const Transaction& transaction,
                                                    const Fingerprint& fingerprint);

// Acts on a key that a card or a frame has shown at the scope's address: pins it, lets it wait for
// the user, or ignores it.
[[nodiscard]] Result<> show_key(Scope& scope, const Peer& shown);

// A confirmed session has proved the endpoint's key at its address. A contact who was added by hand
// with that key joins the scope's, and one who had merely shown its card loses it.
[[nodiscard]] Result<> prove_key(Scope& scope);

}  // namespace pqwrap::signal

// Who has sent a pairwise message, and what it says of its sender's key, layer and policy.
#pragma once

#include "signal/arrival.hpp"
#include "signal/exchange.hpp"

namespace pqwrap::signal {

// What a frame shows of its author. Without a frame, nothing.
struct Authorship {
  std::optional<Trust> trust;
  // The key that the frame is taken to be from: the address's own, or the one that waits there.
  std::optional<contacts::Fingerprint> key;
  bool is_authentic = false;  // A session proves that key, or the mode asks for no proof.
  bool is_protected = false;  // And it is the key of a trusted device.
  // It is a first message under the account's only key, which the layer has pinned on first use and
  // nothing has proved. Whoever could forge it could as well have shown a card of their own.
  bool is_first_contact = false;
};

// Pins or proves the key that the message shows, and notes whether its device has the layer.
[[nodiscard]] Result<Authorship> identify_author(const Exchange& exchange, const Arrival& arrival,
                                                 messaging::Messenger& messenger, Mode mode);

// Records or lifts the sender's `require`. False if it has made a demand that there is no room for.
[[nodiscard]] Result<bool> record_demand(const Exchange& exchange, const Arrival& arrival,
                                         const Authorship& author);

}  // namespace pqwrap::signal

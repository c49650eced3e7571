// The layer's decisions, as functions of plain facts. docs/signal.md has the same as tables.
#pragma once

#include "signal/content.hpp"

namespace pqwrap::signal {

// What we know of the device at a Signal address.
enum class Footing : std::uint8_t {
  none,      // No card, or a further device that waits to be accepted.
  unvetted,  // Pinned by the layer, beside a device that the user has verified.
  pinned,
};

// Whether we wrap for the device. Under `auto` it would otherwise get a stock copy.
[[nodiscard]] constexpr bool counts(Footing footing, bool required) {
  return footing == Footing::pinned || (footing == Footing::unvetted && !required);
}

struct Sending {
  Kind kind = Kind::control;
  Footing footing = Footing::none;
  bool changed = false;  // It has a pinned key, and has shown another, which waits to be accepted.
  bool required = false;
  bool invitation = false;
  bool unreachable = false;  // It is for a contact, not a group, and none of their devices counts.
};

enum class Dispatch : std::uint8_t { wrap, stock, withhold, invite, no_card, identity_changed };

[[nodiscard]] constexpr Dispatch dispatch(const Sending& copy) {
  if (counts(copy.footing, copy.required) && !copy.changed) return Dispatch::wrap;
  // Receipts and the like are never refused: they carry the cards that end such a state.
  if (!is_private(copy.kind)) return Dispatch::stock;
  if (copy.changed) return Dispatch::identity_changed;
  if (!copy.required) return Dispatch::stock;
  if (copy.invitation) return Dispatch::invite;
  return copy.unreachable ? Dispatch::no_card : Dispatch::withhold;
}

struct Arriving {
  Kind kind = Kind::control;
  bool markable = false;
  bool is_protected = false;  // In a frame that the mode trusts, from a device on a pinned footing.
  bool new_key = false;       // Pairwise, from a device whose key is being announced.
  bool required = false;
  bool expected = false;  // Pairwise, from a pinned device or a verified contact.
};

enum class Admission : std::uint8_t { pass, mark, refuse };

[[nodiscard]] constexpr Admission admit(const Arriving& copy) {
  const bool falls_short = !copy.is_protected && (copy.required || copy.expected);
  if (copy.kind == Kind::control || !(falls_short || copy.new_key)) return Admission::pass;
  return copy.markable ? Admission::mark : Admission::refuse;
}

struct Showing {
  bool first = false;  // The contact has no device yet.
  bool verified = false;
  bool required = false;  // In any conversation that the contact takes part in.
  bool own_account = false;
  bool replaces_approved =
      false;  // The user has added, accepted or verified the key at that address.
};

// Whether a new card is pinned without asking. Otherwise it waits to be accepted.
[[nodiscard]] constexpr bool pins(const Showing& card) {
  if (card.own_account || card.replaces_approved) return false;
  return card.first || !(card.verified || card.required);
}

}  // namespace pqwrap::signal

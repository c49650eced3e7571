// The layer's decisions, as functions of plain facts. docs/signal.md has the same as tables.
#pragma once

#include "signal/content/content.hpp"

namespace pqwrap::signal {

// How far the key at a Signal address is trusted.
enum class DeviceTrust : std::uint8_t {
  none,      // It has no card, has one that waits to be accepted, or has lost the layer.
  unproved,  // A session has confirmed its key at another address, and none has at this one.
  unvetted,  // The layer pinned it, beside a device that the user has verified.
  trusted,
};

// Whether the device gets what a user wrote in a frame. Under `auto` it would get it stock
// otherwise.
[[nodiscard]] constexpr bool may_read(DeviceTrust device, bool required) {
  return device == DeviceTrust::trusted || (device == DeviceTrust::unvetted && !required);
}

struct OutgoingCopy {
  Kind kind = Kind::control;
  DeviceTrust device = DeviceTrust::none;
  bool key_changed = false;  // It has a pinned key, and has shown another, which waits.
  bool key_revoked = false;  // Its owner has retired its key, or the key that vouched for it.
  bool layer_doubted = false;
  bool required = false;
  bool invitation = false;
  bool nobody_reads = false;  // It is for a contact, not a group, and none of their devices may.
};

enum class Dispatch : std::uint8_t {
  wrap,
  wrap_beside_stock,  // Readable with the layer or without it.
  stock,
  withhold,
  invite,
  refuse_no_card,
  refuse_changed_key,
};

[[nodiscard]] constexpr Dispatch dispatch(const OutgoingCopy& copy) {
  using enum Dispatch;
  // Receipts and the like are never refused: they carry the cards and proofs that end such a state.
  if (!is_private(copy.kind)) {
    if (copy.device == DeviceTrust::none || copy.key_changed) return stock;
    return copy.layer_doubted ? wrap_beside_stock : wrap;
  }
  if (copy.key_changed) return refuse_changed_key;
  if (copy.key_revoked) return copy.nobody_reads ? refuse_no_card : withhold;
  if (may_read(copy.device, copy.required)) {
    return copy.layer_doubted && !copy.required ? wrap_beside_stock : wrap;
  }
  if (!copy.required) return stock;
  if (copy.invitation) return invite;
  return copy.nobody_reads ? refuse_no_card : withhold;
}

struct IncomingCopy {
  Kind kind = Kind::control;
  bool markable = false;
  bool is_protected = false;  // In a frame that the mode trusts, from a trusted device.
  bool is_greeting = false;   // An invitation, a first answer to one, or one of our own notices.
  bool new_key = false;       // Pairwise, from a device whose key is being announced.
  bool required = false;
  bool protection_expected = false;  // Pairwise, from a pinned device or a verified contact.
  // It would change a message that it may not, or be changed by an earlier one, or we cannot tell.
  bool may_tamper = false;
};

enum class Admission : std::uint8_t { pass, mark, refuse };

// Whether the content should have been protected, and is not.
[[nodiscard]] constexpr bool lacks_expected_protection(const IncomingCopy& copy) {
  return !copy.is_protected && (copy.required || copy.protection_expected);
}

[[nodiscard]] constexpr Admission admit(const IncomingCopy& copy) {
  if (copy.may_tamper) return Admission::refuse;
  const bool needs_mark = (lacks_expected_protection(copy) && !copy.is_greeting) || copy.new_key;
  if (copy.kind == Kind::control || !needs_mark) return Admission::pass;
  return copy.markable ? Admission::mark : Admission::refuse;
}

}  // namespace pqwrap::signal

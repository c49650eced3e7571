// How far one key of a contact's is trusted, and all that can change that.
//
// docs/trust.md has the same table, and a test compares the two cell by cell.
#pragma once

#include <cstdint>

namespace pqwrap::contacts {

// The numbers are a stored format.
enum class KeyTrust : std::uint8_t {
  unknown = 0,    // The contact does not have this key.
  waiting = 1,    // It is listed, and unused until the user accepts it.
  announced = 2,  // Pinned beside or in place of an earlier key, and the contact's text says so.
  first_use = 3,  // Pinned on the word of Signal's own encryption.
  accepted = 4,   // The user has added or accepted it.
  verified = 5,   // The user has compared its safety number.

  // The contact's own devices bring these about.
  vouched = 6,           // One that the user has accepted stands behind it.
  vouched_verified = 7,  // One that the user has verified does.
  ousted = 8,            // Its voucher is retired, or the contact's devices contradict each other.
  retired = 9,
};

[[nodiscard]] constexpr bool is_known(KeyTrust trust) { return trust <= KeyTrust::retired; }

enum class TrustEvent : std::uint8_t {
  // What the user does.
  card_added,
  accepted,
  verified,
  removed,
  another_verified,  // That settles a dispute, and the contact's other keys start afresh.

  // What arrives through Signal. None of it reaches or leaves a state that the user has chosen.
  first_card_seen,    // The contact has had no key.
  later_card_seen,    // It has, and nothing asks for more care.
  guarded_card_seen,  // It is verified, under `require`, or our own account.
  announcement_over,
  suspended,  // Another key has taken its address, or the account has turned out to be our own.

  // What the contact's devices have said, as lineage.hpp sums it up. One of these at most applies
  // to a key, after all its other events, so that a vouch which is withdrawn leaves no trace.
  vouched_by_first_use,
  vouched_by_accepted,
  vouched_by_verified,
  ousted,
  retired,
};

// Whether a comparison of safety numbers stands behind the key.
[[nodiscard]] constexpr bool is_verified(KeyTrust trust) {
  return trust == KeyTrust::verified || trust == KeyTrust::vouched_verified;
}

// Whether the user has chosen the key, or one that vouches for it.
[[nodiscard]] constexpr bool is_approved(KeyTrust trust) {
  return trust == KeyTrust::accepted || trust == KeyTrust::vouched || is_verified(trust);
}

// Whether the layer pinned the key by itself.
[[nodiscard]] constexpr bool is_provisional(KeyTrust trust) {
  return trust == KeyTrust::announced || trust == KeyTrust::first_use;
}

[[nodiscard]] constexpr bool is_pinned(KeyTrust trust) {
  return is_approved(trust) || is_provisional(trust);
}

// The only way in which a key's trust changes.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table.
[[nodiscard]] constexpr KeyTrust after(KeyTrust trust, TrustEvent event) {
  using enum KeyTrust;
  if (trust == retired) return event == TrustEvent::removed ? unknown : retired;
  switch (event) {
    case TrustEvent::card_added:
    case TrustEvent::accepted:
      return trust == verified ? verified : accepted;
    case TrustEvent::verified:
      return trust == unknown ? unknown : verified;
    case TrustEvent::removed:
      return unknown;
    case TrustEvent::another_verified:
      return trust == unknown ? unknown : waiting;
    case TrustEvent::first_card_seen:
      return is_pinned(trust) ? trust : first_use;
    case TrustEvent::later_card_seen:
      return is_pinned(trust) ? trust : announced;
    case TrustEvent::guarded_card_seen:
      return is_pinned(trust) ? trust : waiting;
    case TrustEvent::announcement_over:
      return trust == announced ? first_use : trust;
    case TrustEvent::suspended:
      return is_provisional(trust) ? waiting : trust;
    case TrustEvent::vouched_by_first_use:
      return is_approved(trust) ? trust : first_use;
    case TrustEvent::vouched_by_accepted:
      return is_approved(trust) ? trust : vouched;
    case TrustEvent::vouched_by_verified:
      return trust == verified ? verified : vouched_verified;
    case TrustEvent::ousted:
      return trust == unknown ? unknown : ousted;
    case TrustEvent::retired:
      return retired;
  }
  return trust;
}

}  // namespace pqwrap::contacts

#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "pqwrap/export.h"

namespace pqwrap {

// Names and numbers are stable. The hundreds digit is the command's exit status.
enum class Errc {
  // The data was rejected.
  malformed = 100,
  truncated = 101,
  unsupported_version = 102,
  wrong_kind = 103,  // A card where a message belongs, or the like.
  invalid_key = 104,
  too_large = 105,
  authentication_failed = 106,  // Changed on the way, forged, or bound to another context.
  wrong_recipient = 107,
  own_message = 108,
  unknown_session = 109,  // For another device, or for a session that this one has lost.
  unknown_prekey = 110,   // A first message, made from a card whose prekey is gone.
  out_of_step = 111,      // One side was rolled back, or the message is far too old or new.

  // The call was wrong.
  invalid_argument = 200,
  unknown_contact = 201,
  name_taken = 202,
  closed = 203,  // The device or stream has already ended.

  // Storage or the system failed.
  io = 300,
  no_home = 301,
  home_exists = 302,
  home_exposed = 303,  // Other users can reach the home.
  passphrase_required = 304,
  wrong_passphrase = 305,
  store_damaged = 306,
  store_read_only = 307,
  store_full = 308,
  store_locked = 309,
  store_too_new = 310,
  internal = 311,      // Memory or threads ran out, a library or a callback failed, or a bug.
  home_changed = 312,  // Another program replaced the home, its passphrase or its log.

  // Trust or policy forbids it.
  untrusted_sender = 400,
  identity_changed = 401,
  identity_in_use = 402,  // One identity is pinned under one contact only.
  card_expired = 403,
  no_card = 404,  // The contact has no device that may be wrapped for.
  policy_refused = 405,
  identity_retired = 406,  // Its owner has revoked that key.

  already_opened = 500,
};

// Holds no secret, no plaintext and no unchecked text of a peer's, so it is safe to log.
struct Error {
  Errc code = Errc::internal;
  std::string message;  // One lowercase line that names the cause.
  std::string hint;     // What to do about it. May be empty.
};

template <class T = void>
using Result = std::expected<T, Error>;

// The enumerator's own name, such as "already_opened": the code in Node and in JSON.
[[nodiscard]] PQWRAP_API std::string_view to_string(Errc code);

}  // namespace pqwrap

#include "base/result.hpp"

namespace pqwrap {

std::unexpected<Error> fail(Errc code, std::string_view message, std::string_view hint) {
  return std::unexpected(
      Error{.code = code, .message = std::string(message), .hint = std::string(hint)});
}

std::string_view to_string(Errc code) {
  switch (code) {
    case Errc::malformed:
      return "malformed";
    case Errc::truncated:
      return "truncated";
    case Errc::unsupported_version:
      return "unsupported_version";
    case Errc::wrong_kind:
      return "wrong_kind";
    case Errc::invalid_key:
      return "invalid_key";
    case Errc::too_large:
      return "too_large";
    case Errc::authentication_failed:
      return "authentication_failed";
    case Errc::wrong_recipient:
      return "wrong_recipient";
    case Errc::own_message:
      return "own_message";
    case Errc::unknown_session:
      return "unknown_session";
    case Errc::unknown_prekey:
      return "unknown_prekey";
    case Errc::out_of_step:
      return "out_of_step";
    case Errc::invalid_argument:
      return "invalid_argument";
    case Errc::unknown_contact:
      return "unknown_contact";
    case Errc::name_taken:
      return "name_taken";
    case Errc::closed:
      return "closed";
    case Errc::io:
      return "io";
    case Errc::no_home:
      return "no_home";
    case Errc::home_exists:
      return "home_exists";
    case Errc::home_exposed:
      return "home_exposed";
    case Errc::passphrase_required:
      return "passphrase_required";
    case Errc::wrong_passphrase:
      return "wrong_passphrase";
    case Errc::store_damaged:
      return "store_damaged";
    case Errc::store_read_only:
      return "store_read_only";
    case Errc::store_full:
      return "store_full";
    case Errc::store_locked:
      return "store_locked";
    case Errc::store_too_new:
      return "store_too_new";
    case Errc::internal:
      return "internal";
    case Errc::home_changed:
      return "home_changed";
    case Errc::untrusted_sender:
      return "untrusted_sender";
    case Errc::identity_changed:
      return "identity_changed";
    case Errc::identity_in_use:
      return "identity_in_use";
    case Errc::card_expired:
      return "card_expired";
    case Errc::no_card:
      return "no_card";
    case Errc::policy_refused:
      return "policy_refused";
    case Errc::identity_retired:
      return "identity_retired";
    case Errc::already_opened:
      return "already_opened";
  }
  return "internal";
}

}  // namespace pqwrap

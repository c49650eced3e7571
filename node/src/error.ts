/** The names of `pqwrap::Errc`. They are stable; messages and hints are not. */
export type ErrorCode =
  // The data was rejected.
  | 'malformed'
  | 'truncated'
  | 'unsupported_version'
  | 'wrong_kind'
  | 'invalid_key'
  | 'too_large'
  | 'authentication_failed'
  | 'wrong_recipient'
  | 'own_message'
  | 'unknown_session'
  | 'unknown_prekey'
  | 'out_of_step'
  // The call was wrong.
  | 'invalid_argument'
  | 'unknown_contact'
  | 'name_taken'
  | 'closed'
  // Storage or the system failed.
  | 'io'
  | 'no_home'
  | 'home_exists'
  | 'home_exposed'
  | 'passphrase_required'
  | 'wrong_passphrase'
  | 'store_damaged'
  | 'store_read_only'
  | 'store_full'
  | 'store_locked'
  | 'store_too_new'
  | 'internal'
  | 'home_changed'
  // Trust or policy forbids it.
  | 'untrusted_sender'
  | 'identity_changed'
  | 'identity_in_use'
  | 'card_expired'
  | 'no_card'
  | 'policy_refused'
  | 'identity_retired'
  // Nothing is wrong: the message came twice.
  | 'already_opened';

/** Every failure of pqwrap's. It holds no secret and no plaintext, so it is safe to log. */
export class PqwrapError extends Error {
  static {
    this.prototype.name = 'PqwrapError';
  }

  readonly code: ErrorCode;
  /** What to do about it. May be empty. */
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint = '', options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.hint = hint;
  }
}

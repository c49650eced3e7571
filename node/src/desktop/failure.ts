/** The exit statuses, which are those of the `pqwrap` command. */
export const Status = { rejected: 1, usage: 2, io: 3, policy: 4 } as const;

export class Failure extends Error {
  readonly status: number;
  readonly hint: string;

  constructor(status: number, message: string, hint = '') {
    super(message);
    this.status = status;
    this.hint = hint;
  }
}

/** The `code` that Node's and pqwrap's errors carry. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error)) return new Failure(Status.io, String(error));
  const hint = 'hint' in error && typeof error.hint === 'string' ? error.hint : '';
  const status = codeOf(error) === 'invalid_argument' ? Status.usage : Status.io;
  return new Failure(status, error.message, hint);
}

/** Paths and versions are other people's text, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

/** One line for the cause, and one for what to do about it. */
export function describe({ message, hint }: Failure): string {
  const cause = `pqwrap-signal: error: ${printable(message)}\n`;
  return hint === '' ? cause : `${cause}pqwrap-signal: hint: ${printable(hint)}\n`;
}

export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

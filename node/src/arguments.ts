// Turns a caller's objects and arrays into the plain arguments that the addon takes.
import { PqwrapError } from './error.ts';

export function refuse(message: string, hint?: string): never {
  throw new PqwrapError('invalid_argument', message, hint);
}

/**
 * The values of `names`, in order. Anything else in `options` is refused: ignoring a misspelt
 * `passphrase` or `verified`, or a bare context, would drop a protection in silence.
 */
export function optionsOf<T extends object>(
  options: T | undefined,
  names: readonly (keyof T & string)[],
): unknown[] {
  if (options === undefined) return [];
  if (Object.prototype.toString.call(options) !== '[object Object]') {
    refuse('the options must be an object', `it takes ${names.join(', ')}`);
  }
  for (const name in options) {
    if (!names.includes(name)) {
      refuse(`there is no option ${JSON.stringify(name)}`, `the options are ${names.join(', ')}`);
    }
  }
  return names.map((name) => options[name]);
}

/** A copy of an array, free of getters and proxies. Any other value is left to the addon. */
export function plain(value: unknown): unknown {
  return Array.isArray(value) ? Array.from(value as unknown[]) : value;
}

export function rowsOf<T extends object>(
  batch: readonly T[],
  names: readonly (keyof T & string)[],
): unknown[][] {
  if (!Array.isArray(batch)) refuse('the batch must be an array');
  return Array.from(batch, (row: T | undefined) =>
    optionsOf(row ?? refuse('each message of a batch must be an object'), names),
  );
}

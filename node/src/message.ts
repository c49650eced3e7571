// What can be done with cards and messages without a Device.
import { optionsOf, plain, refuse } from './arguments.ts';
import type { PqwrapError } from './error.ts';
import { addon } from './native.ts';
import { encrypt, type Destination, type Source, type StreamOptions } from './streams.ts';
import type { Inspection, InspectOptions, SendOptions, TextOrBytes } from './types.ts';

/** The library's version, such as "1.1.0". */
export function version(): string {
  return addon.version();
}

/** Seals for one card or several. */
export function seal(
  cards: TextOrBytes | readonly TextOrBytes[],
  plaintext: Uint8Array,
  options?: SendOptions,
): Uint8Array<ArrayBuffer> {
  return addon.sealForCards(plain(cards), plaintext, ...optionsOf(options, ['context']));
}

export function sealStream(
  cards: TextOrBytes | readonly TextOrBytes[],
  source: Source,
  destination: Destination,
  options?: SendOptions & StreamOptions,
): Promise<void> {
  const start = () => {
    const [context] = optionsOf(options, ['context', 'signal']);
    return addon.sealStreamForCards(plain(cards), context);
  };
  return encrypt(start, source, destination, options);
}

/** Describes one card, message or backup, binary or armored. */
export function inspect(object: TextOrBytes, options?: InspectOptions): Inspection {
  const [totalSize] = optionsOf(options, ['totalSize']);
  if (totalSize === undefined) return addon.inspect(object);
  if (typeof totalSize !== 'number' || !Number.isSafeInteger(totalSize) || totalSize < 0) {
    refuse('totalSize must be a whole number');
  }
  return addon.inspect(object, BigInt(totalSize));
}

/** The text form of a card or message, made to survive chat apps. */
export function armor(object: Uint8Array): string {
  return addon.armor(object);
}

/** Every armored object in `text`, in order, or why that one cannot be read. */
export function dearmor(text: TextOrBytes): (Uint8Array<ArrayBuffer> | PqwrapError)[] {
  return addon.dearmor(text);
}

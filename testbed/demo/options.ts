import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { toFailure } from '../failure.ts';
import { versions } from '../libsignal.ts';
import type { Bytes, Version } from '../libsignal.ts';
import { modes } from '../pqwrap-layer.ts';
import type { Mode } from '../pqwrap-layer.ts';
import { drawPicture } from './picture.ts';

export const usage = `usage: ./run demo [OPTIONS]

Two Signal clients talk through pqwrap, by way of a server on this machine.

  --window              serve a page on which you chat as both, until Ctrl-C
  --text TEXT           send this text (up to 64 KiB)
  --file PATH           send this file (up to 100 MiB) instead of a drawn picture
  --mode session|seal   wrap through a session (the default), or seal each message
  --libsignal VERSION   ${versions.join(' (the default) or ')}
  --stock-sender        take the layer out of Alice's client, to see the demo fail`;

export interface NamedFile {
  name: string;
  bytes: Bytes;
}

export interface DemoOptions {
  window: boolean;
  text: string;
  file: NamedFile;
  mode: Mode;
  version: Version;
  stockSender: boolean;
}

export class UsageError extends Error {}

// Signal's own limits.
const maxTextSize = 64 * 1024;
const maxFileSize = 100 * 1024 * 1024;

const flags = {
  window: { type: 'boolean', default: false },
  text: { type: 'string', default: 'Meet me at noon, by the old oak.' },
  file: { type: 'string' },
  mode: { type: 'string', default: 'session' },
  libsignal: { type: 'string', default: '0.100' },
  'stock-sender': { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h' },
} as const;

const storyFlags = new Set(['text', 'file', 'stock-sender']);

function oneOf<Choice extends string>(flag: string, value: string, choices: readonly Choice[]) {
  const choice = choices.find((each) => each === value);
  if (!choice) throw new Error(`${flag} takes ${choices.join(' or ')}`);
  return choice;
}

function checkText(text: string): string {
  if (text === '') throw new Error('--text is empty');
  if (Buffer.byteLength(text) > maxTextSize) throw new Error('Signal takes 64 KiB of text at most');
  return text;
}

function readFile(path: string): NamedFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`there is no file ${path}`);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > maxFileSize) throw new Error('Signal takes a file of 100 MiB at most');
  return { name: basename(path), bytes: readFileSync(path) };
}

/** Returns nothing if help was asked for. */
export function parseOptions(args: string[]): DemoOptions | undefined {
  try {
    const { values, tokens } = parseArgs({ args, options: flags, tokens: true });
    if (values.help) return undefined;
    const ofStory = tokens.find((token) => token.kind === 'option' && storyFlags.has(token.name));
    if (values.window && ofStory) throw new Error('--window takes only --mode and --libsignal');
    return {
      window: values.window,
      text: checkText(values.text),
      file: values.file === undefined ? drawPicture() : readFile(values.file),
      mode: oneOf('--mode', values.mode, modes),
      version: oneOf('--libsignal', values.libsignal, versions),
      stockSender: values['stock-sender'],
    };
  } catch (error) {
    throw new UsageError(toFailure(error).message.replaceAll('\n', ' '));
  }
}

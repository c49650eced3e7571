// What the installer says to the person who runs it, and what it asks.
import { spawnSync } from 'node:child_process';
import { readSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';

import { Failure, Status, asFailure, codeOf, describe, printable } from '../failure.ts';
import { withFile } from '../files.ts';

// A terminal's own line editor hands over no more than this.
const LINE_BYTES = 4096;

/** Reports the failure, and makes it the program's exit status. */
export function fail(error: unknown): void {
  const failure = asFailure(error);
  process.stderr.write(describe(failure));
  process.exitCode = failure.status;
}

/** Lets the work finish, with its own status, when a reader such as `head` leaves early. */
export function surviveLostOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error) => {
    if (codeOf(error) === 'EPIPE') return;
    fail(new Failure(Status.io, `cannot write the output (${String(codeOf(error))})`));
  });
}

export function say(text: string): void {
  process.stderr.write(`pqwrap-signal: ${printable(text)}\n`);
}

export function warn(text: string): void {
  say(`warning: ${text}`);
}

/** Whether someone is there to answer. A script is never asked anything. */
export function onTerminal(): boolean {
  return isatty(0) && isatty(2);
}

function readLine(terminal: number, question: string): Buffer {
  writeSync(terminal, `${printable(question)} `);
  const line = Buffer.alloc(LINE_BYTES);
  const length = readSync(terminal, line);
  if (line[length - 1] === 0x0a) return line.subarray(0, length - 1);
  line.fill(0);
  writeSync(terminal, '\n');
  throw new Failure(Status.usage, 'a question got no answer, and Signal was not changed');
}

export function ask(question: string): string {
  return withFile('/dev/tty', 'r+', (terminal) => readLine(terminal, question).toString().trim());
}

/** Asks until the answer is yes or no. Enter alone gives `usual`. */
export function confirm(question: string, usual: boolean): boolean {
  for (;;) {
    const answer = ask(`${question} ${usual ? '[Y/n]' : '[y/N]'}`);
    if (answer === '') return usual;
    if (/^(y|yes|n|no)$/i.test(answer)) return /^y/i.test(answer);
  }
}

function setEcho(terminal: number, on: boolean): void {
  const settings = on ? ['echo', '-echonl'] : ['-echo', 'echonl'];
  if (spawnSync('/bin/stty', settings, { stdio: [terminal] }).status === 0) return;
  throw new Failure(Status.io, 'cannot hide what is typed on this terminal');
}

/** The answer is not shown, and the caller wipes it. After Ctrl-C, Node restores the terminal. */
export function askSecret(question: string): Buffer {
  return withFile('/dev/tty', 'r+', (terminal) => {
    setEcho(terminal, false);
    try {
      return readLine(terminal, question);
    } finally {
      setEcho(terminal, true);
    }
  });
}

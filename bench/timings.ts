// Reads what `pqwrap-signal install --timings FILE` has logged.
import type { Timing } from '../node/src/desktop/host/timings.ts';
import type { Samples } from './run.ts';

function isTiming(value: unknown): value is Timing {
  const { format, op, mode, wrapped, contentBytes, wireBytes, layerMs } = Object(value) as Partial<
    Record<keyof Timing, unknown>
  >;
  return (
    format === 1 &&
    (op === 'send' || op === 'receive') &&
    (mode === 'seal' || mode === 'session') &&
    typeof wrapped === 'boolean' &&
    [contentBytes, wireBytes, layerMs].every((each) => Number.isFinite(each) && Number(each) >= 0)
  );
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Adds a file's lines to `samples`. A last line that was cut short is passed over. */
export function addTimings(samples: Samples, text: string, fileName: string): void {
  const lines = text.split('\n');
  let count = 0;
  for (const [index, line] of lines.entries()) {
    const timing = parse(line);
    if (timing === undefined && (line.trim() === '' || index === lines.length - 1)) continue;
    if (!isTiming(timing)) throw new Error(`line ${index + 1} of ${fileName} is not a timing`);
    const name = `desktop/${timing.mode}/${timing.wrapped ? 'wrapped' : 'stock'}/${timing.op}`;
    (samples[name] ??= []).push(timing.layerMs);
    (samples[`${name}/added-bytes`] ??= []).push(timing.wireBytes - timing.contentBytes);
    count++;
  }
  if (count === 0) throw new Error(`${fileName} holds no timings`);
}

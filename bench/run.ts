// What a run measures, how much of it, and what it leaves behind.

/** Raw samples by name: milliseconds, unless the name's last part gives another unit. */
export type Samples = Record<string, number[] | undefined>;

export interface Plan {
  messageRounds: number;
  imageRounds: number;
  burstRounds: number;
  burstSize: number;
  steadySeconds: number;
  floodSeconds: number;
  /** For the races in C++ and in Node. */
  rounds: number;
  /** The smaller count of messages and contacts. The larger is ten times it. */
  scale: number;
  fileMiB: number;
  fileRounds: number;
  commandRounds: number;
}

export const plans = {
  full: {
    messageRounds: 300,
    imageRounds: 20,
    burstRounds: 3,
    burstSize: 1000,
    steadySeconds: 60,
    floodSeconds: 3,
    rounds: 200,
    scale: 1000,
    fileMiB: 1024,
    fileRounds: 3,
    commandRounds: 60,
  },
  quick: {
    messageRounds: 40,
    imageRounds: 3,
    burstRounds: 1,
    burstSize: 200,
    steadySeconds: 5,
    floodSeconds: 0.5,
    rounds: 20,
    scale: 50,
    fileMiB: 128,
    fileRounds: 1,
    commandRounds: 10,
  },
} satisfies Record<string, Plan>;

/** What results.json holds. Every table and plot is made from this alone. */
export interface Run {
  format: 1;
  plan: Plan;
  /** The date, the machine and the versions, by label. */
  facts: Record<string, string>;
  /** What could not be measured, and why. */
  skipped: string[];
  samples: Samples;
}

/** What an experiment works with. */
export interface Bench {
  run: Run;
  /** A folder that is deleted when the run ends. */
  scratch: string;
  progress: (step: string, fraction: number) => void;
}

export function record({ run }: Bench, name: string, values: number | number[]): void {
  const series = (run.samples[name] ??= []);
  for (const value of [values].flat()) series.push(Number(value.toPrecision(6)));
}

export const layers = ['stock', 'study', 'seal', 'session'] as const;
export type LayerName = (typeof layers)[number];

export const messageSize = 200;
export const mebibyte = 2 ** 20;
export const imageSizes = [100_000, 500_000, 2_000_000];
export const steadyRate = 10;
export const floodRate = 1000;

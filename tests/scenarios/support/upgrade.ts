// Clients that run release 1.0.
import type { RunOptions } from '../../../testbed/desktop.ts';
import { pqwrap } from '../../../testbed/pqwrap-layer.ts';
import type { Mode } from '../../../testbed/pqwrap-layer.ts';
import { release1 } from '../../support/release-1.0.ts';
import { scenario } from './scenario.ts';

export function onRelease1(mode: Mode = 'session'): RunOptions {
  return { layer: pqwrap({ mode, release1: release1.folder }) };
}

/** A scenario that needs release 1.0. */
export const scenarioWithRelease1: typeof scenario = (name, body, options) =>
  scenario(name, body, { ...options, skip: release1.skip });

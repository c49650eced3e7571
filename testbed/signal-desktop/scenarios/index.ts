// Every scenario, in the order in which they run. Those that spoil the shared users come last.
import { everyday } from './everyday.ts';
import { integrity } from './integrity.ts';
import { lifecycle } from './lifecycle.ts';
import { schema } from './schema.ts';
import { secrecy } from './secrecy.ts';
import { strangers } from './strangers.ts';
import { surprises } from './surprises.ts';
import { inTheWindow } from './window.ts';

export const scenarios = [
  schema,
  ...everyday,
  ...lifecycle,
  ...inTheWindow,
  ...integrity,
  ...strangers,
  ...surprises,
  ...secrecy,
];

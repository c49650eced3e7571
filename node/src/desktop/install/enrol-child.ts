// Under sudo, `install` runs the user's side in this process, and reads the result on descriptor 3.
import { writeFileSync } from 'node:fs';

import { asFailure } from '../failure.ts';
import { enrol } from './enrol.ts';
import type { ChildReply } from './install.ts';
import { locate } from './locate.ts';
import type { Choices } from './options.ts';
import { becomeUser } from './user.ts';

function reply(): ChildReply {
  try {
    becomeUser();
    const [root, choices] = JSON.parse(process.argv[2] ?? '') as [string, Choices];
    return { wiring: enrol(locate(root), choices) };
  } catch (error) {
    const { status, message, hint } = asFailure(error);
    return { failure: [status, message, hint] };
  }
}

writeFileSync(3, JSON.stringify(reply()));

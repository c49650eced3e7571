// A passphrase opens whichever way a keyboard composes its accents.
import { test, type TestContext } from 'node:test';
import { release1 } from '../support/release-1.0.ts';
import { Place, refusal } from './place.ts';

function placeWithSpellings(t: TestContext): Place {
  const place = new Place(t);
  // As Windows types Vietnamese: the circumflex is part of its letter, and the tone follows it.
  const mixed = 'ti\u00ea\u0301ng vi\u00ea\u0323t';
  place.write('mixed', mixed);
  place.write('composed', mixed.normalize('NFC'));
  place.write('decomposed', mixed.normalize('NFD'));
  place.write('bare', 'tieng viet');
  return place;
}

const backUp = (program: string, spelling: string): string => `
  ${program} --home homes/alice init --passphrase-file ${spelling}
  ${program} --home homes/alice backup --passphrase-file ${spelling} \
    --backup-passphrase-file ${spelling} -o saved`;
const open = (program: string, spelling: string): string => `
  ${program} --home homes/alice contacts --passphrase-file ${spelling}
  ${program} --home homes/bob restore --no-passphrase --backup-passphrase-file ${spelling} saved`;

for (const [set, given] of [
  ['composed', 'decomposed'],
  ['decomposed', 'mixed'],
  ['mixed', 'decomposed'],
] as const) {
  test(`a home and a backup whose passphrase is ${set} open with it ${given}`, (t) => {
    placeWithSpellings(t).must(backUp('pqwrap', set) + open('pqwrap', given));
  });
}

test('accents still count', (t) => {
  const place = placeWithSpellings(t);
  place.must('alice init --passphrase-file bare');
  place.expect('alice contacts --passphrase-file mixed', refusal(3, /does not open/));
});

for (const [set, given] of [
  ['mixed', 'mixed'],
  ['decomposed', 'composed'],
] as const) {
  test(`what 1.0 made with a ${set} one opens with it ${given}`, { skip: release1.skip }, (t) => {
    placeWithSpellings(t).must(backUp(release1.command, set) + open('pqwrap', given));
  });
}

// The panel's screens for a Desktop of our own, once it is linked: handing it the contacts, and
// retiring it. The contacts travel in a file, so as not to rely on Signal's own encryption.
import { button, element, name } from './dom.ts';
import type { Handover } from './protection.ts';
import {
  answers,
  cancel,
  type Chosen,
  digitsOf,
  type Drawing,
  hint,
  type Stage,
  text,
} from './stage.ts';

// The layer takes no more than 64 MiB, which armor makes a third longer.
const MAX_FILE_SIZE = 96 * 1024 * 1024;

function saveFile(content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'text/plain' }));
  element('a', '', [], { href, download: 'pqwrap-contacts.txt' }).click();
  URL.revokeObjectURL(href);
}

function base64Of(file: File): Promise<string> {
  if (file.size > MAX_FILE_SIZE) throw new Error('that file is too large to be pqwrap’s');
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error('that file cannot be read'));
    reader.readAsDataURL(file);
  });
}

function chooseFile(chosen: (file: File) => void): void {
  const input = element('input', '', [], { type: 'file' });
  input.addEventListener('change', () => {
    if (input.files?.[0]) chosen(input.files[0]);
  });
  input.click();
}

function fileNumber({ number }: Handover): HTMLElement {
  return element('div', 'number', digitsOf(number), {
    role: 'group',
    'aria-label': 'The file’s number',
  });
}

export function handoverScreen(stage: Stage, { device }: Chosen): Drawing {
  const { layer } = stage;
  const save = async () => {
    const handover = await layer.exportContacts(device.fingerprint);
    saveFile(atob(handover.file));
    stage.go({ is: 'saved', handover });
  };
  const open = async (file: File) => {
    const handover = await layer.previewContacts(device.fingerprint, await base64Of(file));
    stage.go({ is: 'opened', handover });
  };
  return {
    heading: ['Share contacts with ', name(device.name)],
    body: [
      text(
        'A new Desktop does not know whom you have verified, or what you keep inside pqwrap. Until it does, what you write there may go out unprotected.',
      ),
      text('Save a file on the Desktop that knows, and open it on the new one.'),
      hint('Only that Desktop can read the file, so carry it over in any way you like.'),
      answers(
        button('button', 'import', 'Open its file…', () => {
          chooseFile((file) => stage.attempt(() => open(file)));
        }),
        button('button', 'export', 'Save a file for it…', () => stage.attempt(save)),
      ),
    ],
  };
}

export function savedScreen(stage: Stage, handover: Handover): Drawing {
  return {
    heading: ['Open the file on the other Desktop'],
    body: [
      text('There, press “Share contacts…” and then “Open its file…”. It must show this number:'),
      fileNumber(handover),
      answers(button('button primary', 'done', 'Done', () => stage.go({ is: 'overview' }))),
    ],
  };
}

export function openedScreen(stage: Stage, handover: Handover): Drawing {
  const confirm = button('button primary', 'confirm', 'The numbers match', () =>
    stage.change({ action: 'import', handover }, 'This Desktop now has your contacts.'),
  );
  return {
    heading: ['Take these contacts?'],
    body: [
      text('Anyone can forge such a file. Take it only if your other Desktop shows this number:'),
      fileNumber(handover),
      answers(cancel(stage), confirm),
    ],
  };
}

export function retireScreen(stage: Stage, { person, device }: Chosen): Drawing {
  const key = { address: person.address, fingerprint: device.fingerprint };
  const confirm = button('button danger', 'confirm', 'Retire', () =>
    stage.change({ action: 'retire', device: key }, 'It is retired. Unlink it on your phone too.'),
  );
  return {
    heading: ['Retire ', name(device.name), '?'],
    body: [
      text(
        'Do this if it is lost, or you give it up. Each contact stops wrapping for it once your next message reaches them.',
      ),
      hint('This cannot be undone. To come back, that computer needs new pqwrap keys.'),
      answers(cancel(stage), confirm),
    ],
  };
}

// What the panel says: an overview of the conversation, and a screen for each step that the user
// should understand before taking it.
import { STATES } from './badge.ts';
import { button, type Child, element, type Icon, icon, name } from './dom.ts';
import { handoverScreen, openedScreen, retireScreen, savedScreen } from './own-desktops.ts';
import type {
  ConversationView,
  DemandView,
  DeviceStatus,
  DeviceView,
  PersonView,
  SafetyLines,
} from './protection.ts';
import {
  answers,
  buttons,
  cancel,
  type Chosen,
  digitsOf,
  type Drawing,
  hint,
  list,
  type Screen,
  section,
  type Stage,
  text,
} from './stage.ts';

const STATUSES: Record<DeviceStatus, string> = {
  verified: 'Verified',
  pinned: 'Not verified',
  new: 'New key. It is in use, so compare its safety number.',
  waiting: 'New device. It reads nothing inside pqwrap until you accept it.',
  changed: 'Changed key. Nothing is sent until you accept or remove it.',
  silent: 'It no longer answers with pqwrap, so it cannot read what is kept inside.',
  retired: 'Retired by its owner. Nothing is wrapped for it any more.',
  dropped: 'The device that vouched for it is retired. It reads nothing until you verify it.',
  disputed:
    'These devices contradict each other, so one may be stolen. Nothing is sent until you verify one that its owner still has.',
};

function waits({ status }: DeviceView): boolean {
  return status === 'waiting' || status === 'changed';
}

/** Whether comparing its number could change nothing. */
function isSettled({ device, own }: Chosen): boolean {
  return device.status === 'verified' && device.vouchedBy === null && (device.linked || !own);
}

function ownerOf({ person, own }: Chosen): Child[] {
  return own ? ['your other Desktop'] : [name(person.name), '’s device'];
}

/** Every key that the view shows, ours last. */
export function keysOf({ people, own }: ConversationView): Chosen[] {
  return [...people, ...(own ? [own] : [])].flatMap((person) =>
    person.devices.map((device) => ({ person, device, own: person === own })),
  );
}

function explanation({ conversation, view }: Stage): string {
  switch (view.state) {
    case 'none':
      return conversation.isGroup
        ? 'Messages have Signal’s own encryption, and no more. pqwrap covers a group only when it is kept inside.'
        : 'Messages have Signal’s own encryption, and no more. If they have pqwrap on Signal Desktop, it starts as soon as you write to each other.';
    case 'wrapped':
      return 'Desktops with pqwrap get a wrapped message. Phones get an ordinary copy, so whoever breaks Signal’s encryption can still read it.';
    case 'inside':
      return 'No ordinary copy is made. Compare safety numbers, to be sure that the keys below are really theirs.';
    case 'verified':
      return 'No ordinary copy is made, and only the devices below can read what you write.';
    case 'attention': {
      const isDisputed = keysOf(view).some(({ device }) => device.status === 'disputed');
      if (isDisputed) return 'A device below may be stolen. Call its owner, and compare numbers.';
      const cause = view.nobodyReads
        ? 'Messages must stay inside pqwrap, and nobody here can read them yet.'
        : 'A device below needs your decision.';
      return view.required ? cause : `${cause} Phones get an ordinary copy of each message.`;
    }
  }
}

function summary(stage: Stage): HTMLElement {
  const { state } = stage.view;
  const words = [element('strong', '', STATES[state].label), text(explanation(stage))];
  return element('div', `summary is-${state}`, [
    icon(STATES[state].icon),
    element('div', 'words', words),
  ]);
}

function demandItem(stage: Stage, demand: DemandView): HTMLElement {
  const { conversation } = stage;
  const { demander, own, ignored } = demand;
  const who = own ? 'Your other Desktop' : name(demand.name);
  const heed = () => stage.change({ action: 'ignore', conversation, demander, on: false }, 'Done.');
  return element('li', 'item', [
    element('div', 'words', [who, ignored ? ' requires it. You ignore that.' : ' requires it.']),
    ignored
      ? button('button', `heed ${demander}`, 'Heed', heed)
      : button('button', `ignore ${demander}`, 'Ignore…', () => stage.go({ is: 'ignore', demand })),
  ]);
}

function policySection(stage: Stage): HTMLElement {
  const { weRequire, required, demands } = stage.view;
  const words = element('span', 'words', [
    element('span', 'title', 'Keep inside pqwrap'),
    element(
      'span',
      'hint',
      required && !weRequire
        ? 'Off for you, but messages stay inside while another requires it.'
        : 'While it is on, phones get a notice in place of each message.',
    ),
  ]);
  const toggle = button(
    'switch',
    'require',
    [words, element('span', 'track', weRequire ? 'On' : 'Off', { 'aria-hidden': 'true' })],
    () => stage.go({ is: 'require', on: !weRequire }),
    { role: 'switch', 'aria-checked': String(weRequire) },
  );
  const items = demands.map((demand) => demandItem(stage, demand));
  return element('section', 'section', [toggle, items.length > 0 && list(items)]);
}

/** A key's fingerprint, as far as people compare it. */
function shortId({ fingerprint }: DeviceView): string {
  return fingerprint.slice(0, 16).replace(/.{4}(?=.)/g, '$& ');
}

function deviceButtons(stage: Stage, chosen: Chosen): HTMLElement {
  const { device, own } = chosen;
  const { status, linked } = device;
  // Several devices have the same buttons, so a screen reader is told whose each is.
  const action = (classes: string, id: string, label: string, onClick: () => void) => {
    const whose = element('span', 'unseen', [' ', name(device.name), ` ${shortId(device)}`]);
    return button(classes, `${id} ${device.fingerprint}`, [label, whose], onClick);
  };
  const step = (is: 'handover' | 'retire' | 'remove', label: string) =>
    action('button', is, label, () => stage.go({ is, chosen }));
  const compare = (classes: string, label: string) =>
    action(classes, 'compare', label, () => stage.compare(chosen));

  const leave = linked ? step('retire', 'Retire…') : step('remove', 'Remove…');
  if (status === 'retired') return buttons(leave);
  if (isSettled(chosen)) {
    return buttons(
      compare('button', 'Show number'),
      own && step('handover', 'Share contacts…'),
      leave,
    );
  }
  const isUrgent = status !== 'silent' && (status !== 'verified' || own);
  const label = own && !linked ? 'Link…' : waits(device) ? 'Review…' : 'Verify…';
  return buttons(compare(isUrgent ? 'button primary' : 'button', label), leave);
}

function deviceItem(stage: Stage, chosen: Chosen): HTMLElement {
  const { device } = chosen;
  const { status, needsUser, linked, vouchedBy, unhealedSince } = device;
  const since = (time: number) => new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });
  const words = element('div', 'words', [
    element('span', 'title', [name(device.name), ' ', element('span', 'id', shortId(device))]),
    element('p', 'status', STATUSES[status]),
    linked && hint('Linked: this Desktop vouches for it to your contacts.'),
    vouchedBy !== null && hint('Trusted on the word of ', name(vouchedBy), '.'),
    unhealedSince !== null &&
      hint(
        `Not healed since ${since(unhealedSince)}, so a copy of either computer could still read along. Keys renew only when both devices write.`,
      ),
    deviceButtons(stage, chosen),
  ]);
  const shapes: Partial<Record<DeviceStatus, Icon>> = { verified: 'verified', retired: 'stop' };
  const shape = needsUser ? 'warning' : (shapes[status] ?? 'computer');
  const classes = `item device is-${needsUser ? 'attention' : status}`;
  return element('li', classes, [icon(shape), words], { 'data-pqwrap-device': status });
}

function deviceList(stage: Stage, person: PersonView, own: boolean): HTMLElement | undefined {
  const items = person.devices.map((device) => deviceItem(stage, { person, device, own }));
  return items.length > 0 ? list(items) : undefined;
}

function memberItem(stage: Stage, person: PersonView): HTMLElement {
  const [reads, cannot] = stage.view.required
    ? ['Can read', 'Cannot read, gets a notice']
    : ['Has pqwrap', 'No pqwrap seen'];
  const heading = element('div', 'person', [
    element('span', 'title', name(person.name)),
    element('span', 'hint', person.reads ? reads : cannot),
  ]);
  return element('li', '', [heading, deviceList(stage, person, false)], {
    'data-pqwrap-reads': String(person.reads),
  });
}

function peopleSection(stage: Stage): Child {
  const { conversation, view } = stage;
  const [first] = view.people;
  const invite = buttons(
    button(`button ${view.nobodyReads ? 'primary' : ''}`, 'invite', 'Invite', stage.invite),
  );
  const invitation = view.people.some(({ reads }) => !reads) && invite;
  if (conversation.isGroup) {
    const members = view.people.map((person) => memberItem(stage, person));
    const heading = view.required ? 'Who can read' : 'Members';
    return section(heading, first ? list(members) : hint('No member is known yet.'), invitation);
  }
  if (!first) return undefined;
  const none = hint('None has shown pqwrap yet. An invitation sends them your key.');
  return section('Their devices', deviceList(stage, first, false) ?? none, invitation);
}

function overview(stage: Stage): Drawing {
  const { own } = stage.view;
  const ours = own && deviceList(stage, own, true);
  return {
    heading: ['pqwrap with ', name(stage.title)],
    body: [
      summary(stage),
      policySection(stage),
      peopleSection(stage),
      ours && section('Your other Desktops', ours),
    ],
  };
}

function requireScreen(stage: Stage, on: boolean): Drawing {
  const { conversation, view } = stage;
  const done = on ? 'Messages are now kept inside pqwrap.' : 'You no longer require pqwrap here.';
  const confirm = button('button primary', 'confirm', on ? 'Turn on' : 'Turn off', () =>
    stage.change({ action: 'require', conversation, on }, done),
  );
  const actions = answers(cancel(stage), confirm);
  if (!on) {
    const othersDo = view.demands.some(({ ignored }) => !ignored);
    return {
      heading: ['Stop keeping messages inside?'],
      body: [
        text(
          othersDo
            ? 'Another still requires it, so messages stay inside until they turn it off too.'
            : 'Phones will get an ordinary copy of each new message, which only Signal protects.',
        ),
        hint('What you have already written stays inside.'),
        actions,
      ],
    };
  }
  const lacking = view.people.filter(({ reads }) => !reads).length;
  return {
    heading: ['Keep messages inside pqwrap?'],
    body: [
      text('Your phone and theirs will show this in place of each message, replies included:'),
      element('div', 'phone', element('span', 'bubble', view.notice)),
      text('You read and write on Signal Desktop only. Text from a phone arrives with a warning.'),
      lacking > 0 &&
        text(
          conversation.isGroup
            ? `${lacking} of the other members ${lacking > 1 ? 'have' : 'has'} shown no pqwrap, and will get only that notice.`
            : 'They have shown no pqwrap yet, so nothing can be sent until they answer an invitation.',
        ),
      actions,
    ],
  };
}

function ignoreScreen(stage: Stage, { demander, own, name: who }: DemandView): Drawing {
  const { conversation } = stage;
  const confirm = button('button danger', 'confirm', 'Ignore', () =>
    stage.change({ action: 'ignore', conversation, demander, on: true }, 'It is ignored.'),
  );
  return {
    heading: ['Ignore what ', own ? 'your other Desktop' : name(who), ' requires?'],
    body: [
      text(
        'Unless someone else requires pqwrap here, phones will get an ordinary copy of what you write, with whatever you quote.',
      ),
      hint('This lasts until you choose to heed it again.'),
      answers(cancel(stage), confirm),
    ],
  };
}

function numberBlock(lines: SafetyLines): HTMLElement {
  const halves = lines.map((line) =>
    element('div', '', [hint(name(line.name)), digitsOf(line.digits)]),
  );
  return element('div', 'number', halves, { role: 'group', 'aria-label': 'Safety number' });
}

function compareScreen(stage: Stage, chosen: Chosen, lines: SafetyLines): Drawing {
  const { person, device: key, own } = chosen;
  const device = { address: person.address, fingerprint: key.fingerprint };
  // Contacts take our word for a Desktop of our own, so that is never accepted unverified.
  const undecided = !own && (waits(key) || key.status === 'new');
  const verify = button('button primary', 'confirm', 'The numbers match', () => {
    if (own) stage.change({ action: 'link', device }, 'It is linked.', { is: 'handover', chosen });
    else stage.change({ action: 'verify', device }, 'The device is verified.');
  });
  const accept = button('button', 'accept', 'Accept unverified', () =>
    stage.change({ action: 'accept', device }, 'The key is accepted, and not verified.'),
  );
  return {
    heading: ['Safety number of ', ...ownerOf(chosen)],
    body: [
      undecided &&
        text(
          'This key is new. That is normal after a new installation, and is also how an impostor would look.',
        ),
      own &&
        !key.linked &&
        text(
          'Go on only if you set it up yourself. It will read all that you keep inside, and your contacts will trust it as they trust this one.',
        ),
      text(
        own
          ? 'Open this screen on that computer too. Both must show the same digits.'
          : 'Compare it in person or on a call, never in a message. Their pqwrap panel must show the same digits.',
      ),
      numberBlock(lines),
      isSettled(chosen)
        ? hint('You have verified this device.')
        : answers(undecided ? accept : cancel(stage), verify),
    ],
  };
}

function removeScreen(stage: Stage, chosen: Chosen): Drawing {
  const device = { address: chosen.person.address, fingerprint: chosen.device.fingerprint };
  const confirm = button('button danger', 'confirm', 'Remove', () =>
    stage.change({ action: 'remove', device }, 'The key is removed.'),
  );
  return {
    heading: ['Remove ', ...ownerOf(chosen), '?'],
    body: [
      text('pqwrap forgets the key of ', name(chosen.device.name), ', and wraps nothing for it.'),
      hint(
        'It stays linked to Signal, so it gets what a phone gets. If it shows its key again, that counts as new.',
      ),
      answers(cancel(stage), confirm),
    ],
  };
}

export function draw(screen: Screen, stage: Stage): Drawing {
  switch (screen.is) {
    case 'overview':
      return overview(stage);
    case 'require':
      return requireScreen(stage, screen.on);
    case 'ignore':
      return ignoreScreen(stage, screen.demand);
    case 'compare':
      return compareScreen(stage, screen.chosen, screen.lines);
    case 'remove':
      return removeScreen(stage, screen.chosen);
    case 'retire':
      return retireScreen(stage, screen.chosen);
    case 'handover':
      return handoverScreen(stage, screen.chosen);
    case 'saved':
      return savedScreen(stage, screen.handover);
    case 'opened':
      return openedScreen(stage, screen.handover);
  }
}

// What the panel says: an overview of the conversation, and a screen for each step that the user
// should understand before taking it.
import { STATES } from './badge.ts';
import { button, type Child, element, icon, name } from './dom.ts';
import type {
  Change,
  Conversation,
  ConversationView,
  DemandView,
  DeviceStatus,
  DeviceView,
  PersonView,
  SafetyLines,
} from './protection.ts';

/** One key, as it was when the user chose it. */
export interface Chosen {
  person: PersonView;
  device: DeviceView;
  own: boolean;
}

export type Screen =
  | { is: 'overview' }
  | { is: 'require'; on: boolean }
  | { is: 'ignore'; demand: DemandView }
  | { is: 'compare'; chosen: Chosen; lines: SafetyLines }
  | { is: 'remove'; chosen: Chosen };

/** What a screen is about, and what its buttons can do. */
export interface Stage {
  conversation: Conversation;
  title: string;
  view: ConversationView;
  go: (screen: Screen) => void;
  compare: (chosen: Chosen) => void;
  /** Makes the change, returns to the overview, and says `done` there. */
  change: (change: Change, done: string) => void;
  invite: () => void;
}

export interface Drawing {
  heading: Child[];
  body: Child[];
}

const STATUSES: Record<DeviceStatus, string> = {
  verified: 'Verified',
  pinned: 'Not verified',
  new: 'New key. It is in use, so compare its safety number.',
  waiting: 'New device. It reads nothing inside pqwrap until you accept it.',
  changed: 'Changed key. Nothing is sent until you accept or remove it.',
  silent: 'It no longer answers with pqwrap, so it cannot read what is kept inside.',
};

const text = (...words: Child[]) => element('p', '', words);
const hint = (...words: Child[]) => element('p', 'hint', words);
const buttons = (...all: Child[]) => element('div', 'buttons', all);
const list = (items: Child[]) => element('ul', 'list', items);
const section = (heading: string, ...body: Child[]) =>
  element('section', 'section', [element('h3', '', heading), ...body]);
const cancel = ({ go }: Stage) =>
  button('button', 'cancel', 'Cancel', () => go({ is: 'overview' }));

function waits({ status }: DeviceView): boolean {
  return status === 'waiting' || status === 'changed';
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
        : 'Phones get a notice in place of each message.',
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

function deviceItem(stage: Stage, chosen: Chosen): HTMLElement {
  const { device } = chosen;
  const { fingerprint, status, needsUser, vouchedBy, unhealedSince } = device;
  const shortId = fingerprint.slice(0, 16).replace(/.{4}(?=.)/g, '$& ');
  const since = (time: number) => new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });
  const words = element('div', 'words', [
    element('span', 'title', [name(device.name), ' ', element('span', 'id', shortId)]),
    element('p', 'status', STATUSES[status]),
    vouchedBy !== null && hint('Vouched for by ', name(vouchedBy), '.'),
    unhealedSince !== null &&
      hint(
        `Its keys have not been renewed since ${since(unhealedSince)}, so a copy of that device could still read along. A message from it renews them.`,
      ),
  ]);
  // Several devices have the same two buttons, so a screen reader is told whose each is.
  const whose = element('span', 'unseen', [' ', name(device.name), ` ${shortId}`]);
  const label = status === 'verified' ? 'Show number' : waits(device) ? 'Review…' : 'Verify…';
  const urged = status === 'verified' || status === 'silent' ? 'button' : 'button primary';
  words.append(
    buttons(
      button(urged, `compare ${fingerprint}`, [label, whose], () => stage.compare(chosen)),
      button('button', `remove ${fingerprint}`, ['Remove…', whose.cloneNode(true)], () =>
        stage.go({ is: 'remove', chosen }),
      ),
    ),
  );
  const shape = needsUser ? 'warning' : status === 'verified' ? 'verified' : 'computer';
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
  const actions = element('div', 'buttons last', [cancel(stage), confirm]);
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
      element('div', 'buttons last', [cancel(stage), confirm]),
    ],
  };
}

function numberBlock(lines: SafetyLines): HTMLElement {
  const halves = lines.map((line) => {
    const groups = (line.digits.match(/\d{5}/g) ?? []).map((five) => element('span', '', five));
    return element('div', '', [hint(name(line.name)), element('p', 'digits', groups)]);
  });
  return element('div', 'number', halves, { role: 'group', 'aria-label': 'Safety number' });
}

function compareScreen(stage: Stage, chosen: Chosen, lines: SafetyLines): Drawing {
  const { person, device: key, own } = chosen;
  const device = { address: person.address, fingerprint: key.fingerprint };
  const undecided = waits(key) || key.status === 'new';
  const cause = own
    ? 'Accept it only if you linked it yourself. It will read all that you keep inside.'
    : 'That is normal after a new installation, and is also how an impostor would look.';
  const verify = button('button primary', 'confirm', 'The numbers match', () =>
    stage.change({ action: 'verify', device }, 'The device is verified.'),
  );
  const accept = button('button', 'accept', 'Accept unverified', () =>
    stage.change({ action: 'accept', device }, 'The key is accepted, and not verified.'),
  );
  return {
    heading: ['Safety number of ', ...ownerOf(chosen)],
    body: [
      undecided && text(`This key is new. ${cause}`),
      text(
        own
          ? 'Open this screen on that computer too. Both must show the same digits.'
          : 'Compare it in person or on a call, never in a message. Their pqwrap panel must show the same digits.',
      ),
      numberBlock(lines),
      key.status === 'verified'
        ? hint('You have verified this device.')
        : element('div', 'buttons last', [undecided ? accept : cancel(stage), verify]),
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
      element('div', 'buttons last', [cancel(stage), confirm]),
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
  }
}

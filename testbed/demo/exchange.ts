// Sends one message, and checks every copy of it against what libsignal really saw.
import { contains, fields, formOf } from '../beneath.ts';
import { longTextType } from '../client/client.ts';
import { dataMessageOf, decodePadded, text } from '../content.ts';
import type { Content, Proto } from '../content.ts';
import type { Desktop } from '../desktop.ts';
import { sameAddress } from '../libsignal.ts';
import type { Address, Bytes } from '../libsignal.ts';
import { fieldValue } from '../protobuf.ts';
import type { Crossing } from '../tap.ts';
import type { Testbed } from '../testbed.ts';
import type { NamedFile } from './options.ts';

export interface Exchanged {
  from: string;
  to: string;
  read: string | NamedFile;
  /** What the receiver's libsignal decrypted. */
  beneath: { body: string; frame: Bytes | undefined };
  added: number;
  wrapMs: number;
  openMs: number;
  phones: 'stock' | 'notice';
}

export interface Plan {
  from: Desktop;
  to: Desktop;
  sealedSender: boolean;
  /** What the two clients, and what the phones, must see beneath Signal's own encryption. */
  clients: 'stock' | 'wrapped';
  phones: 'stock' | 'notice';
}

// A shorter secret could turn up in a frame by chance.
const minSecretSize = 8;

function check(condition: unknown, wrong: string): asserts condition {
  if (!condition) throw new Error(wrong);
}

function stampedIn(content: Proto.Content, timestamp: number): Proto.DataMessage | undefined {
  const message = dataMessageOf(content);
  return message?.timestamp === BigInt(timestamp) ? message : undefined;
}

function crossingOf(desktop: Desktop, peer: Address, timestamp: number): Crossing {
  const crossing = desktop.crossings.find(
    (each) =>
      sameAddress(each.peer, peer) && each.above && stampedIn(decodePadded(each.above), timestamp),
  );
  check(crossing, `a message did not pass through ${desktop.account.name}'s libsignal`);
  return crossing;
}

function secretsOf({ body, attachments }: Proto.DataMessage): Bytes[] {
  const secrets = [Buffer.from(body ?? ''), ...attachments.flatMap(({ key }) => key ?? [])];
  return secrets.filter(({ length }) => length >= minSecretSize);
}

/** Covers the receipts too: all that either client has decrypted from the other. */
function checkWrapped(crossings: Crossing[], secrets: Bytes[]): void {
  for (const crossing of crossings.filter(({ direction }) => direction === 'in')) {
    const { $unknown: added } = decodePadded(crossing.beneath);
    const leaks = secrets.some((secret) => added.some((field) => contains(field, secret)));
    check(formOf(crossing) === 'wrapped' && !leaks, 'a message passed unwrapped');
  }
}

function checkPhones({ from, to, phones }: Plan, timestamp: number): void {
  for (const { name, phone } of [from.account, to.account]) {
    const crossing = crossingOf(from, phone, timestamp);
    const got = phone.inbox.findLast(({ content }) => stampedIn(content, timestamp));
    check(got, `${name}'s phone got nothing`);
    check(formOf(crossing) === phones, `${name}'s phone did not get a ${phones} copy`);
  }
}

async function exchange(bed: Testbed, plan: Plan, content: Content) {
  const { from, to, sealedSender } = plan;
  const before = [from.crossings.length, to.crossings.length];
  const timestamp = await from.send(to, content, { sealed: sealedSender });
  await bed.settle();

  const [error] = [...from.errors, ...to.errors];
  check(!error, `a client failed: ${error?.message ?? ''}`);
  const [arrived, again] = to.inbox.filter((each) => stampedIn(each.content, timestamp));
  const message = arrived && dataMessageOf(arrived.content);
  check(message && !again, `${to.account.name} did not get a message exactly once`);
  check(arrived.sealed === sealedSender, 'a message took the wrong path');
  if (plan.clients === 'wrapped') {
    const since = [...from.crossings.slice(before[0]), ...to.crossings.slice(before[1])];
    checkWrapped(since, secretsOf(message));
  }
  checkPhones(plan, timestamp);
  return { message, facts: measure(plan, timestamp) };
}

function measure({ from, to, phones }: Plan, timestamp: number): Omit<Exchanged, 'read'> {
  const [sent, received] = [crossingOf(from, to, timestamp), crossingOf(to, from, timestamp)];
  const outside = decodePadded(received.beneath);
  return {
    from: from.account.name,
    to: to.account.name,
    beneath: { body: dataMessageOf(outside)?.body ?? '', frame: fieldValue(outside, fields.frame) },
    added: received.beneath.length - (sent.above?.length ?? 0),
    wrapMs: sent.layerMs,
    openMs: received.layerMs,
    phones,
  };
}

export async function sendText(bed: Testbed, plan: Plan, body: string): Promise<Exchanged> {
  const { message, facts } = await exchange(bed, plan, text(body));
  const long = message.attachments.find(({ contentType }) => contentType === longTextType);
  const read = long ? Buffer.from(await plan.to.client.download(long)).toString() : message.body;
  check(read === body, `${facts.to} read another text than ${facts.from} sent`);
  return { ...facts, read };
}

async function carry(bed: Testbed, plan: Plan, { name, bytes }: NamedFile) {
  const pointer = await plan.from.client.upload(bytes, 'application/octet-stream');
  const content = { content: { dataMessage: { attachments: [{ ...pointer, fileName: name }] } } };
  const { message, facts } = await exchange(bed, plan, content);
  const [attachment] = message.attachments;
  check(attachment?.fileName === name, `${facts.to} got no attachment`);
  return { facts, bytes: await plan.to.client.download(attachment) };
}

function checkFile(sent: NamedFile, bytes: Bytes): NamedFile {
  check(Buffer.compare(sent.bytes, bytes) === 0, 'the file changed on the way');
  return { name: sent.name, bytes };
}

/** As Signal does it: the file has Signal's cipher alone, and its key is in the wrapped Content. */
export async function sendAttachment(
  bed: Testbed,
  plan: Plan,
  file: NamedFile,
): Promise<Exchanged> {
  const { facts, bytes } = await carry(bed, plan, file);
  return { ...facts, read: checkFile(file, bytes) };
}

/** Seals the file itself first. The figures are the file's and the message's together. */
export async function sendSealed(bed: Testbed, plan: Plan, file: NamedFile): Promise<Exchanged> {
  const sealed = await plan.from.client.sealFile(plan.to.aci, file.bytes);
  const { facts, bytes } = await carry(bed, plan, { name: file.name, bytes: sealed.bytes });
  const exposed = file.bytes.length >= minSecretSize && contains(bytes, file.bytes);
  check(!exposed, 'the file passed unsealed');
  const opened = await plan.to.client.openFile(bytes);
  return {
    ...facts,
    read: checkFile(file, opened.bytes),
    added: facts.added + bytes.length - file.bytes.length,
    wrapMs: facts.wrapMs + sealed.ms,
    openMs: facts.openMs + opened.ms,
  };
}

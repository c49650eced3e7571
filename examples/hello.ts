// Two devices in memory exchange cards and a message each way.
import { Device, type Opened } from 'pqwrap';

function show({ sender, trust, plaintext }: Opened): void {
  console.log(`${sender ?? 'someone'} (${trust}): ${new TextDecoder().decode(plaintext)}`);
}

const alice = Device.create({ name: 'Alice' });
const bob = Device.create({ name: 'Bob' });
alice.addContact('bob', bob.card());
bob.addContact('alice', alice.card());

// Anyone can forge a first message, so its sender is unconfirmed.
show(bob.open(alice.wrap('bob', Buffer.from('hello'))));

// The reply proves who sent it, so Alice can insist on that.
show(alice.open(bob.wrap('alice', Buffer.from('hello yourself')), { from: 'bob' }));

alice.close();
bob.close();

import { Device } from 'pqwrap';

/** Two devices in memory, with a confirmed session. */
export function acquainted(): { alice: Device; bob: Device } {
  const [alice, bob] = [Device.create({ name: 'alice' }), Device.create({ name: 'bob' })];
  alice.addContact('bob', bob.card());
  bob.addContact('alice', alice.card());
  for (let exchange = 0; exchange < 2; exchange++) {
    bob.open(alice.wrap('bob', new Uint8Array()));
    alice.open(bob.wrap('alice', new Uint8Array()));
  }
  return { alice, bob };
}

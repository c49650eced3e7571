// Alice, who has a home, and Bob, who lives in memory.
#pragma once

#include "pqwrap/device.hpp"
#include "store/fixture.hpp"

namespace pqwrap::testing {

inline void introduce(Device& alice, Device& bob) {
  must(alice.add_contact("bob", must(bob.card())));
  must(bob.add_contact("alice", must(alice.card())));
}

// The plaintext, or else the error's code.
inline std::string opened_by(Device& device, ByteView message) {
  const Result<Opened> opened = device.open(message);
  return std::string(opened ? text_of(opened->plaintext) : outcome(opened));
}

inline std::string tell(Device& sender, std::string_view name, Device& receiver,
                        std::string_view text) {
  return opened_by(receiver, must(sender.wrap(name, bytes_of(text))));
}

inline void converse(Device& alice, Device& bob) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(tell(alice, "bob", bob, "ping"), "ping");
    EXPECT_EQ(tell(bob, "alice", alice, "pong"), "pong");
  }
}

class PairTest : public HomeTest {
 protected:
  // Makes both anew, with each other's cards.
  Device meet(std::optional<std::string_view> passphrase = no_passphrase) {
    fs::remove_all(home);
    bob = must(Device::create({.name = "Bob"}));
    Device alice = must(Device::create({.name = "Alice", .home = home, .passphrase = passphrase}));
    introduce(alice, bob);
    return alice;
  }

  // The same, with a confirmed session.
  Device meet_and_talk() {
    Device alice = meet();
    converse(alice, bob);
    return alice;
  }

  Device load_alice() { return must(Device::load({.home = home})); }

  Device bob = must(Device::create());
};

}  // namespace pqwrap::testing

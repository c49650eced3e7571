// What the user decides about a contact's keys, beside what those keys say: D6.
#include "base/limits.hpp"
#include "linking/family.hpp"

namespace pqwrap::testing {
namespace {

using Choices = Family;

TEST_F(Choices, ABundleDoesNotUndoTheRemovalOfAKeyThatWasAddedByHand) {
  Party second = party("bob's second");
  must(desktop->add_contact("bob", must(second->card())));
  must(desktop->verify("bob", second.fingerprint()));
  link_devices(desktop, laptop);
  must(desktop->remove("bob", second.fingerprint()));
  link_devices(laptop, desktop);
  EXPECT_EQ(trust_of(desktop, "bob", second), "absent");

  must(desktop->add_contact("bob", must(second->card())));
  EXPECT_EQ(trust_of(desktop, "bob", second), "pinned");
}

TEST_F(Choices, RemovalsLeaveRoomForANewDevice) {
  for (std::size_t count = 0; count < limits::devices_per_contact; ++count) {
    const Identity added = must(bob->add_contact("alice", must(party("old")->card())));
    must(bob->remove("alice", added.fingerprint));
  }
  introduce(desktop, laptop);
  EXPECT_EQ(trust(laptop), "verified");
}

}  // namespace
}  // namespace pqwrap::testing

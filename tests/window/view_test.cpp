// What the badge and the panel are told of a conversation.
#include "signal/view.hpp"

#include "base/limits.hpp"
#include "signal/signs.hpp"
#include "signal/world.hpp"

namespace pqwrap::signal {
namespace {

using enum ConversationState;

struct Viewed : Friends {
  ConversationView of_bob() { return must(view_conversation(alice.device, std::string(bob_id))); }

  DeviceView device_of(const Client& client) {
    const std::vector<DeviceView> devices = of_bob().people.at(0).devices;
    for (const DeviceView& device : devices) {
      if (device.identity.fingerprint == client.fingerprint()) return device;
    }
    ADD_FAILURE() << "that device is not listed";
    return {};
  }

  // Bob links it, and it meets Alice, who has verified him.
  void link_laptop() {
    alice.require(bob_id);
    alice.verify(bob);
    const std::string card = must(laptop.device.card());
    must(laptop.device.link(must(bob.device.prepare_link(bytes_of(card))).bundle));
    must(bob.device.link(bytes_of(card)));
    bob.tell(alice, receipt());
    laptop.meet(alice);
  }

  Client laptop{"Laptop", bob_id, 3};
};

TEST_F(Viewed, IsVerifiedOnlyWhileEveryReaderIs) {
  EXPECT_EQ(must(view_conversation(alice.device, std::string(carol_id))).state, none);
  alice.verify(bob);
  EXPECT_EQ(of_bob().state, wrapped);
  alice.require(bob_id);
  EXPECT_EQ(of_bob().state, verified);

  laptop.tell(alice, receipt());
  EXPECT_EQ(of_bob().state, attention);
  EXPECT_FALSE(device_of(laptop).reads);
  alice.accept(laptop);
  EXPECT_EQ(of_bob().state, inside);
  alice.verify(laptop);
  EXPECT_EQ(of_bob().state, verified);

  Client office{"Office", alice_id, 3};
  office.tell(alice, receipt());
  EXPECT_EQ(of_bob().state, attention);
  alice.accept(office);
  EXPECT_EQ(of_bob().state, inside);
}

TEST_F(Viewed, IsNotVerifiedInAGroupWhoseMembersAreNotKnown) {
  alice.verify(bob);
  alice.require(group_id());
  alice.tell(bob, say_in_group());
  EXPECT_EQ(must(view_conversation(alice.device, group_id())).state, inside);
}

TEST_F(Viewed, SaysWhenADeviceThatOnlyReadsHasNotHealed) {
  EXPECT_EQ(device_of(bob).unhealed_since, std::nullopt);
  for (std::uint64_t sent = 0; sent <= limits::healing_messages; ++sent) alice.tell(bob, say());
  EXPECT_NE(device_of(bob).unhealed_since, std::nullopt);
}

TEST_F(Viewed, NamesWhoVouchedAndWhatIsRetired) {
  link_laptop();
  EXPECT_EQ(of_bob().state, verified);
  EXPECT_EQ(device_of(laptop).vouched_by, "Bob");
  EXPECT_EQ(device_of(bob).vouched_by, std::nullopt);

  must(bob.device.retire(laptop.fingerprint()));
  bob.tell(alice, receipt());
  EXPECT_EQ(device_of(laptop).status, DeviceStatus::retired);
  EXPECT_FALSE(device_of(laptop).reads);
  EXPECT_EQ(of_bob().state, verified);
}

TEST_F(Viewed, AsksForAComparisonWhenDevicesRetireEachOther) {
  link_laptop();
  must(bob.device.retire(laptop.fingerprint()));
  must(laptop.device.retire(bob.fingerprint()));
  bob.tell(alice, receipt());
  laptop.tell(alice, receipt());
  EXPECT_EQ(of_bob().state, attention);
  EXPECT_EQ(device_of(bob).status, DeviceStatus::disputed);
  alice.send_to(bob, say());
  const std::array<contacts::Timestamp, 1> sent{1000};
  EXPECT_EQ(must(Signs::load(alice.device, std::string(bob_id))).of(our_author, sent),
            Sign::conflict);

  alice.verify(bob);
  EXPECT_EQ(of_bob().state, verified);
}

}  // namespace
}  // namespace pqwrap::signal

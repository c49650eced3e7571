#include "contacts/limits.hpp"
#include "signal/exchange.hpp"
#include "signal/limits.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

using Names = std::vector<std::string>;

Bytes to_group(std::uint64_t time) { return data(body() + timestamp(time) + in_group()); }

TEST_F(Friends, UnderAutoAGroupUsesItsSenderKey) {
  const Copy copy = alice.broadcast(say_in_group());
  EXPECT_EQ(copy.outcome, Outcome::stock);
  EXPECT_FALSE(copy.content);
  alice.require("bob");
  EXPECT_EQ(alice.broadcast(say_in_group()).outcome, Outcome::stock);
  EXPECT_EQ(alice.send_to(bob.phone(), say_in_group()).outcome, Outcome::stock);
}

TEST_F(Friends, UnderRequireAGroupGoesToEachDevice) {
  alice.require(group_id());
  EXPECT_EQ(alice.broadcast(say_in_group()).code(), "policy_refused");
  EXPECT_EQ(alice.tell(bob, say_in_group()).text(), secret);
  for (const Address& address : {bob.phone(), carol.address}) {
    const Copy copy = alice.send_to(address, say_in_group());
    EXPECT_EQ(copy.text(), texts::withheld);
    EXPECT_EQ(read_content(copy.bytes()).conversations.at(0), group_id());
  }
  EXPECT_FALSE(alice.send_to(alice.phone(), transcript("", body() + in_group())).leaks());
  EXPECT_FALSE(alice.send_to(carol, new_kind()).leaks());
  EXPECT_EQ(alice.send_to(bob.phone(), say()).outcome, Outcome::stock);
}

TEST_F(Friends, TypingFollowsItsGroup) {
  const Bytes id(32, 5);
  const Bytes typing = field(6, field(3, id));
  alice.require("bob");
  EXPECT_EQ(alice.broadcast(typing).code(), "ok");
  alice.require(group_from_id(id).value_or(""));
  EXPECT_EQ(alice.broadcast(typing).code(), "policy_refused");
}

TEST_F(Friends, AStoryTakesNoSenderKeyIfAnyoneIsUnderRequire) {
  EXPECT_EQ(alice.broadcast(story()).code(), "ok");
  alice.require("bob");
  EXPECT_EQ(alice.broadcast(story()).code(), "policy_refused");
}

TEST_F(Friends, OneMembersRequireBindsTheGroupUntilEachHasLiftedIt) {
  carol.meet(bob);
  for (Client* member : {&alice, &carol}) {
    member->require(group_id());
    member->tell(bob, say_in_group());
  }
  EXPECT_FALSE(bob.contact("alice").peer_requires);
  EXPECT_EQ(bob.overhear(carol.phone(), say_in_group()).text(), under(texts::unprotected));
  EXPECT_EQ(bob.overhear(carol.phone(), data(reaction() + in_group())).outcome, Outcome::refused);

  alice.relax(group_id());
  alice.tell(bob, to_group(2000));
  EXPECT_EQ(bob.broadcast(say_in_group()).code(), "policy_refused");
  must(bob.device.remove("carol"));
  EXPECT_EQ(bob.broadcast(to_group(3000)).code(), "ok");
}

TEST_F(Friends, TheFirstMessageAfterRequireGoesToEachDeviceAndSoLiftsIt) {
  alice.require(group_id());
  alice.tell(bob, to_group(1000));
  alice.relax(group_id());
  EXPECT_EQ(alice.broadcast(to_group(2000)).code(), "policy_refused");
  alice.tell(bob, to_group(2000));
  EXPECT_EQ(alice.broadcast(to_group(3000)).code(), "ok");
  EXPECT_EQ(bob.broadcast(to_group(3000)).code(), "ok");
}

TEST_F(Friends, MembersAreThoseOfOurLatestMessageAndWhoWroteSince) {
  alice.meet(carol);
  alice.send_to(bob, to_group(1));
  alice.send_to(carol, to_group(1));
  alice.send_to(alice.phone(), transcript("", body() + in_group()));
  EXPECT_EQ(alice.contact(group_id()).members, (Names{"Bob", "Carol"}));
  alice.send_to(bob, to_group(2));
  EXPECT_EQ(alice.contact(group_id()).members, Names{"Bob"});
  alice.overhear(carol.address, to_group(3));
  EXPECT_EQ(alice.contact(group_id()).members, (Names{"Bob", "Carol"}));
  EXPECT_TRUE(alice.contact(group_id()).name.starts_with("group "));
}

TEST_F(Strangers, MembersAreBoundedAndOnlyOurOwnSendsPushOneOut) {
  must(device::Core::of(alice.device)->write([](device::Transaction& transaction) -> Result<> {
    contacts::Directory& directory = transaction.directory;
    const ContactRecord& group = *must(directory.at_address(group_id(), Recording::always));
    ContactRecord* last = nullptr;
    for (std::uint32_t number = 0; number <= limits::group_members; ++number) {
      last = must(directory.at_address(std::to_string(number), Recording::always));
      must(directory.note_member(group, *last, Direction::received));
    }
    EXPECT_FALSE(std::ranges::contains(must(directory.members_of(group)), last));
    must(directory.note_member(group, *last, Direction::sent));
    EXPECT_TRUE(std::ranges::contains(must(directory.members_of(group)), last));
    EXPECT_EQ(must(directory.members_of(group)).size(), limits::group_members);
    return {};
  }));
}

TEST_F(Friends, RecipientsOfASenderKeyAreCountedOnce) {
  // What libsignal derives from the samples' master key.
  const Bytes id{0xA2, 0xBA, 0x04, 0xFA, 0x49, 0x24, 0x2F, 0xC2, 0x3B, 0xFD, 0x10,
                 0x24, 0x2C, 0xF0, 0x89, 0x4C, 0x95, 0xD6, 0x26, 0xD1, 0x84, 0x40,
                 0x9D, 0x82, 0xE3, 0xC4, 0x32, 0x9E, 0x17, 0xD1, 0x15, 0xED};
  const Names accounts{std::string(bob_id), std::string(bob_id), std::string(carol_id)};
  alice.broadcast(say_in_group());
  for (const Bytes& named : {id, id, Bytes(5, 0)})
    must(note_recipients(alice.device, named, accounts));
  EXPECT_EQ(alice.contact(group_id()).copies.stock, 3U);
  EXPECT_EQ(alice.contact(group_id()).members, (Names{"Bob", std::string(carol_id)}));
}

}  // namespace
}  // namespace pqwrap::signal

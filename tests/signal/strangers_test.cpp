// A stranger changes no other conversation, and cannot tell from our answers whom we know.
#include "world.hpp"

namespace pqwrap::signal {
namespace {

// It has accepted Bob, who is the only member of every group.
struct KnowsBob : Host {
  [[nodiscard]] std::optional<PersonFacts> person(const std::string& id) const override {
    return PersonFacts{.account = id, .accepted = id == bob_id};
  }
  [[nodiscard]] std::optional<GroupFacts> group(const std::string& /*id*/) const override {
    return GroupFacts{.members = {std::string(bob_id)}};
  }
};

// Carol is the stranger.
class Outsiders : public Strangers {
 protected:
  static Bytes card_from(Client& client) {
    return card_in(client.send_to({.account = "anyone", .device = 1}, say("/pqwrap")));
  }
  static Bytes with_card_of(Client& client, const Bytes& content) {
    return with_additions(content, {.card = card_from(client)});
  }
  void tell_alice_and_her_host(const Client& from, const Bytes& padded) {
    const Route route{.local = alice.address, .remote = from.address};
    must(receive(alice.device, {}, route, padded, KnowsBob()));
  }

  Client other_key{"Mallory", carol_id};
};

TEST_F(Outsiders, ShowingACardFirstPutsNoMarkOnItsOwnersFirstMessage) {
  alice.take_stock(carol.address, with_card_of(bob, receipt()));
  alice.tell(bob, receipt());
  EXPECT_EQ(bob.tell(alice, say()).text(), secret);
}

TEST_F(Outsiders, ShowingOurOtherDesktopsCardFirstDoesNotKeepItOut) {
  Client laptop("Alice", alice_id, 3);
  must(laptop.device.link(bytes_of(must(alice.device.card()))));
  laptop.take_stock(carol.address, with_card_of(alice, receipt()));
  alice.tell(laptop, receipt());
  EXPECT_EQ(laptop.send_to(alice, receipt()).outcome, Outcome::wrapped);
}

TEST_F(Outsiders, ShowingACardFirstDoesNotKeepTheUserFromAcceptingIt) {
  alice.take_stock(carol.address, with_card_of(bob, receipt()));
  bob.tell(alice, say());
  alice.accept(bob);
  EXPECT_EQ(alice.trust_in(bob), Trust::pinned);
}

TEST_F(Outsiders, NoReceiptAsksForTheProofOfAKeyThatWeKnow) {
  alice.meet(bob);
  alice.take_stock(carol.address, with_card_of(bob, say(texts::withheld)));
  alice.take_stock(carol.address, with_card_of(other_key, receipt()));
  const Bytes answer = alice.send_to(carol, receipt()).bytes();
  EXPECT_TRUE(split_additions(answer).additions.handshake.empty());
}

TEST_F(Outsiders, ANewCardFaresAlikeWhateverTheGroupsPolicy) {
  alice.require(group_id());
  tell_alice_and_her_host(carol, pad(with_card_of(carol, receipt())));
  tell_alice_and_her_host(carol, pad(with_card_of(other_key, say_in_group())));
  EXPECT_EQ(alice.send_to(carol, receipt()).outcome, Outcome::wrapped);
}

TEST_F(Outsiders, ANewCardFaresAlikeWhateverTheClaimedNumbersPolicy) {
  const Bytes claim = field(10, field(1, Bytes(16, 1)));
  const auto answer_under = [&](Policy policy) {
    Client user{"Alice", alice_id};
    must(user.device.set_policy(phone_identity_from_bytes(Bytes(16, 1)).value(), policy));
    user.take_stock(carol.address, with_card_of(carol, receipt()));
    user.take_stock(carol.address, with_card_of(other_key, say() + claim));
    return user.send_to(carol, receipt()).outcome;
  };
  EXPECT_EQ(answer_under(Policy::require), answer_under(Policy::automatic));
}

TEST_F(Outsiders, OnlyTheDemandOfSomeoneAcceptedBindsAStory) {
  tell_alice_and_her_host(carol, pad(say(texts::withheld)));
  EXPECT_EQ(alice.broadcast(story()).code(), "ok");
  tell_alice_and_her_host(bob, pad(say(texts::withheld)));
  EXPECT_EQ(alice.broadcast(story()).code(), "policy_refused");
}

TEST_F(Strangers, AConversationShowsTheRequireOfAHandAddedKeyThatItHasShown) {
  must(alice.device.add_contact("Robert", must(bob.device.card())));
  alice.require("Robert");
  bob.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(bob.phone(), say()).outcome, Outcome::withheld);
  EXPECT_EQ(alice.contact(bob_id).policy, Policy::require);
}

}  // namespace
}  // namespace pqwrap::signal

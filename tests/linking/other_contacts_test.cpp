// Statements about a key that Bob has under another contact.
#include "linking/family.hpp"

namespace pqwrap::testing {
namespace {

// Mallory has seen the laptop's card, and vouches for it before Alice does.
class RivalVouch : public Family {
 protected:
  RivalVouch() {
    bob.add(mallory);
    mallory.add(bob);
    say(bob, mallory);
    must(mallory->link(bytes_of(must(laptop->card()))));
    say(mallory, bob);
    link_devices(desktop, laptop);
    converse({&desktop});
    must(bob->take_news());
  }

  void give_the_laptop_a_session() { must(laptop->open(must(bob->wrap("mallory", {})))); }

  Party mallory{"mallory", clocks};
};

TEST_F(RivalVouch, ASiblingThatWasNotTakenIsNotAcknowledgedAndComesAgain) {
  EXPECT_EQ(trust(laptop), "absent");
  EXPECT_EQ(must(desktop->own_devices()).unheard.size(), 1);
  must(bob->remove("mallory"));
  converse({&desktop}, 4);
  EXPECT_EQ(trust(laptop), "verified");
  EXPECT_TRUE(must(desktop->own_devices()).unheard.empty());
}

TEST_F(RivalVouch, TheKeyGoesToTheVoucherThatItNames) {
  give_the_laptop_a_session();
  EXPECT_EQ(bob.read(laptop.wrap(bob, "hello"), {.from = "alice", .verified = true}), "hello");
  EXPECT_EQ(news(), Lines{"vouched laptop by desktop"});
  say(mallory, bob);
  EXPECT_EQ(trust_of(bob, "mallory", laptop), "absent");
  EXPECT_EQ(tell(laptop), "verified");
}

TEST_F(RivalVouch, ItsRetirementCountsWhereItBelongs) {
  give_the_laptop_a_session();
  must(laptop->retire(desktop.fingerprint()));
  EXPECT_EQ(tell(laptop), "verified");
  EXPECT_FALSE(reaches(desktop));
  EXPECT_TRUE(reaches(laptop));
}

TEST_F(RivalVouch, AKeyCannotJoinAContactThatHasNotVouchedForIt) {
  Party accomplice = party("accomplice");
  accomplice.add(bob);
  must(mallory->link(bytes_of(must(accomplice->card()))));
  say(mallory, bob);
  must(accomplice->open(must(bob->wrap("mallory", {}))));
  must(accomplice->link(bytes_of(must(desktop->card()))));
  EXPECT_EQ(tell(accomplice), "unconfirmed");
  EXPECT_EQ(trust(accomplice), "absent");
}

TEST_F(RivalVouch, TheUserCanAcceptTheKeyUnderItsOwnersName) {
  must(bob->accept(laptop.fingerprint(), "alice"));
  EXPECT_EQ(trust_of(bob, "mallory", laptop), "absent");
  EXPECT_TRUE(reaches(laptop));
  EXPECT_TRUE(reaches(desktop));
}

using TwoNames = Family;

TEST_F(TwoNames, ARetirementThatChangesNothingIsReportedOnceAndNotAcknowledged) {
  link_devices(desktop, laptop);
  bob.add(laptop);
  const auto round_trips = [&] {
    for (int trip = 0; trip < 3; ++trip) {
      say(laptop, bob);
      say(bob, laptop);
    }
  };
  must(laptop->retire(desktop.fingerprint()));
  round_trips();
  EXPECT_EQ(news(), Lines{"reported desktop by laptop"});
  EXPECT_EQ(trust(desktop), "verified");
  EXPECT_EQ(must(laptop->own_devices()).unheard.size(), 1);

  must(bob->remove("alice", desktop.fingerprint()));
  round_trips();
  EXPECT_TRUE(must(laptop->own_devices()).unheard.empty());
}

}  // namespace
}  // namespace pqwrap::testing

// What the layer keeps by the clock, under one that is wrong; and typing, which Signal may drop.
#include "contacts/limits.hpp"
#include "signal/view.hpp"
#include "world.hpp"

namespace pqwrap::signal {
namespace {

struct WrongClock : Friends {
  static constexpr std::chrono::days year{365};

  ~WrongClock() override { clock_error() = {}; }

  // Dated by the true time.
  static Bytes new_text() {
    now() += std::chrono::seconds(1);
    return data(body() + timestamp(contacts::timestamp_of(now())));
  }
};

TEST_F(WrongClock, ForgetsNoAttachmentKey) {
  alice.require("bob");
  alice.send_to(bob, data(attachment(1)));
  clock_error() = year;
  EXPECT_EQ(alice.send_to(carol, data(attachment(1))).code(), "policy_refused");
  clock_error() = -year;
  alice.send_to(bob, data(attachment(2)));
  clock_error() = {};
  alice.send_to(carol, receipt());
  now() += std::chrono::days(45);
  EXPECT_EQ(alice.send_to(carol, data(attachment(1))).code(), "policy_refused");
  EXPECT_EQ(alice.send_to(carol, data(attachment(2))).code(), "policy_refused");
}

TEST_F(WrongClock, NeitherEndsNorProlongsAnAnnouncement) {
  for (const auto& [number, error] : {std::pair(3U, year), std::pair(4U, -year)}) {
    Client laptop("Laptop", bob_id, number);
    laptop.meet(alice);
    const auto is_announced = [&] { return laptop.tell(alice, say()).outcome == Outcome::marked; };
    clock_error() = error;
    EXPECT_TRUE(is_announced());
    clock_error() = {};
    EXPECT_TRUE(is_announced());
    clock_error() = year;
    EXPECT_TRUE(is_announced());
    clock_error() = {};
    for (int day = 0; day < 3; ++day) {
      EXPECT_TRUE(is_announced());
      now() += std::chrono::days(1);
    }
    now() += limits::jump_confirmation;
    EXPECT_FALSE(is_announced());
  }
}

TEST_F(WrongClock, BehindLetsNothingOutOfRequire) {
  alice.require("bob");
  now() += std::chrono::days(20);
  const Bytes written = new_text();
  alice.send_to(bob, written);
  clock_error() = -std::chrono::days(10);
  alice.relax("bob");
  clock_error() = {};
  EXPECT_FALSE(alice.send_to(bob.phone(), written).leaks());
}

TEST_F(WrongClock, AheadDoesNotKeepTheComingYearUnderRequire) {
  alice.require("bob");
  clock_error() = year;
  must(alice.device.expire_keys());
  alice.relax("bob");
  clock_error() = {};
  must(alice.device.expire_keys());
  now() += limits::jump_confirmation;
  must(alice.device.expire_keys());
  EXPECT_EQ(alice.send_to(bob.phone(), new_text()).outcome, Outcome::stock);
}

TEST_F(WrongClock, KeepsFramesInOrder) {
  for (const std::chrono::days error : {year, -year, -100 * year}) {
    clock_error() = error;
    const Copy delayed = alice.send_to(bob, receipt());
    alice.require("bob");
    alice.tell(bob, receipt());
    clock_error() = {};
    bob.take(alice, delayed);
    EXPECT_TRUE(bob.contact("alice").peer_requires);
    alice.relax("bob");
    alice.tell(bob, receipt());
    EXPECT_FALSE(bob.contact("alice").peer_requires);
  }
}

TEST_F(Friends, ThePanelShowsADeviceThatHasNotHealed) {
  const auto unhealed = [&] {
    const ConversationView view =
        must(view_conversation(alice.device, std::string(bob_id), Host()));
    return view.people.at(0).devices.at(0).unhealed_since;
  };
  const Time met = now();
  EXPECT_EQ(unhealed(), std::nullopt);
  now() += limits::healing_time;
  EXPECT_EQ(unhealed(), met);
  alice.meet(bob);
  EXPECT_EQ(unhealed(), std::nullopt);
}

TEST_F(Friends, TypingUsesNoKeyOfTheSessionAndLeavesTrustAsItWas) {
  const Bytes typing = field(6, number_field(1, 1000));
  const auto link = [&] {
    return must(device::Core::of(alice.device)->read([](device::Transaction& transaction) {
             return transaction.records.raw().list(store::Table::links);
           }))
        .at(0)
        .value;
  };
  alice.require("bob");
  alice.tell(bob, say());
  const crypto::SecretBytes before = link();
  for (int count = 0; count < 3; ++count) EXPECT_EQ(alice.tell(bob, typing).bytes(), typing);
  EXPECT_TRUE(link() == before);
  EXPECT_TRUE(must(bob.device.silent_devices("alice")).empty());
  EXPECT_TRUE(bob.contact("alice").peer_requires);
  EXPECT_FALSE(bob.send_to(alice, say()).card);
}

}  // namespace
}  // namespace pqwrap::signal

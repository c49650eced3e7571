// The sign that each message gets, and that no message can borrow another's.
#include "signal/signs.hpp"

#include "contacts/limits.hpp"
#include "signal/world.hpp"

namespace pqwrap::signal {
namespace {

using contacts::Timestamp;

Bytes said_at(Timestamp time, const Bytes& where = {}) {
  return data(body() + timestamp(time) + where);
}

Bytes delivery_of(Timestamp time) { return field(5, number_field(1, 0) + number_field(2, time)); }

std::string_view sign_at(Client& client, std::string_view conversation, std::string_view author,
                         const std::vector<Timestamp>& times) {
  return to_string(must(Signs::load(client.device, std::string(conversation))).of(author, times));
}

struct Signed : Friends {
  // Of Alice's message to Bob, in her window and in his.
  std::string_view sent(Timestamp time) { return sign_at(alice, bob_id, our_author, {time}); }
  std::string_view received(Timestamp time) { return sign_at(bob, alice_id, alice_id, {time}); }
};

TEST_F(Signed, SayHowEachMessageTravelledWhateverThePolicyIsNow) {
  alice.send_to(bob.phone(), said_at(1));
  EXPECT_EQ(sent(1), "unprotected");
  alice.tell(bob, said_at(1));
  alice.require(bob_id);
  alice.send_to(bob.phone(), said_at(2));
  EXPECT_EQ(sent(2), "withheld");
  alice.tell(bob, said_at(2));
  alice.relax(bob_id);

  EXPECT_EQ(sent(1), "wrapped");
  EXPECT_EQ(received(1), "wrapped");
  EXPECT_EQ(sent(2), "inside");
  EXPECT_EQ(received(2), "inside");
  EXPECT_EQ(received(3), "unknown");
  EXPECT_EQ(sign_at(bob, alice_id, our_author, {2}), "unknown");
  EXPECT_EQ(sign_at(bob, carol_id, alice_id, {2}), "unknown");
  EXPECT_EQ(sign_at(bob, alice_id, alice_id, {2, 1}), "wrapped");
}

TEST_F(Signed, AreNotLentToAStockMessageWithTheSameTimestampInEitherOrder) {
  alice.require(bob_id);
  alice.tell(bob, said_at(1));
  bob.take_stock(alice.phone(), said_at(1));
  bob.take_stock(alice.phone(), said_at(2));
  EXPECT_EQ(received(2), "unprotected");
  alice.tell(bob, said_at(2));
  EXPECT_EQ(received(1), "disputed");
  EXPECT_EQ(received(2), "disputed");
}

TEST_F(Signed, AreNotLentToATranscriptEvenIfItNamesNoConversation) {
  alice.require(bob_id);
  alice.tell(bob, said_at(1000));
  alice.tell(bob, said_at(2000));
  alice.take_stock(alice.phone(), transcript(bob_id, body() + timestamp(1000)));
  const Bytes to_a_number = text_field(1, "+15550100") + number_field(2, 2000);
  alice.take_stock(alice.phone(), sync(field(1, to_a_number + field(3, body() + timestamp(2000)))));
  EXPECT_EQ(sent(1000), "disputed");
  EXPECT_EQ(sent(2000), "disputed");
}

TEST_F(Signed, DoNotVouchForASealedMessageOrOneThatDidNotOpen) {
  alice.mode = bob.mode = Mode::seal;
  alice.tell(bob, said_at(1));
  EXPECT_EQ(received(1), "unconfirmed");
  const Copy copy = alice.send_to(bob, said_at(2));
  bob.device = Client::new_device("Bob");
  bob.take(alice, copy);
  EXPECT_EQ(received(2), "unreadable");
}

TEST_F(Signed, TellOfADeviceThatHasLostTheLayer) {
  alice.tell(bob, said_at(1));
  alice.take_stock(bob.phone(), delivery_of(1));
  bob.tell(alice, delivery_of(1));
  EXPECT_EQ(sent(1), "wrapped");

  alice.send_to(bob, said_at(2));
  alice.take_stock(bob.address, field(5, number_field(1, 0) + field(2, Bytes{9, 2})));
  EXPECT_EQ(sent(2), "wrapped-unread");
  // From then on that device gets a stock copy, which it can read, while another gets a frame.
  Client laptop{"Laptop", bob_id, 3};
  laptop.meet(alice);
  alice.send_to(laptop, said_at(3));
  alice.send_to(bob, said_at(3));
  alice.require(bob_id);
  alice.send_to(bob, said_at(4));
  alice.take_stock(bob.address, delivery_of(3));
  alice.take_stock(bob.address, delivery_of(4));
  EXPECT_EQ(sent(3), "wrapped");
  EXPECT_EQ(sent(4), "unread");
}

TEST_F(Signed, ShowARefusalUntilTheNextAttemptEvenIfThatDeviceHasGone) {
  alice.require(bob_id);
  Client impostor{"Bob", bob_id};
  impostor.tell(alice, receipt());
  EXPECT_EQ(alice.send_to(bob, said_at(1)).code(), "identity_changed");
  alice.send_to(bob.phone(), said_at(1));
  EXPECT_EQ(sent(1), "key-changed");
  alice.send_to(bob.phone(), said_at(1));
  EXPECT_EQ(sent(1), "withheld");
}

TEST_F(Signed, NeverShowARefusalThatIsForgottenAsSent) {
  alice.require(group_id());
  alice.require(carol_id);
  Client{"Carol", carol_id}.meet(alice);
  carol.tell(alice, receipt());
  for (Timestamp time = 2; time <= limits::sign_refusals + 2; ++time) {
    alice.send_to(bob, said_at(time, in_group()));
    ASSERT_EQ(alice.send_to(carol, said_at(time, in_group())).code(), "identity_changed");
  }
  EXPECT_EQ(sign_at(alice, group_id(), our_author, {2}), "unknown");
  EXPECT_EQ(sign_at(alice, group_id(), our_author, {3}), "key-changed");
}

TEST_F(Signed, AreBoundedAndWhatIsDroppedCannotMakeAMessageLookBetter) {
  constexpr Timestamp kept = limits::sign_pages * limits::sign_page_entries;
  alice.require(bob_id);
  bob.take_stock(alice.phone(), said_at(1));
  for (Timestamp time = 2; time <= kept + limits::sign_page_entries; ++time) {
    bob.take_stock(alice.phone(), said_at(time));
  }
  alice.tell(bob, said_at(1));
  alice.tell(bob, said_at(2 * kept));
  EXPECT_EQ(received(1), "unknown");
  EXPECT_EQ(received(kept), "unprotected");
  EXPECT_EQ(received(2 * kept), "inside");

  const auto stored = [&] {
    return must(device::Core::of(bob.device)->read([](device::Transaction& transaction) {
      return transaction.records.raw().list(store::Table::signs);
    }));
  };
  EXPECT_EQ(stored().size(), limits::sign_pages + 1);
  for (const store::Record& record : stored()) {
    EXPECT_LT(record.value.size(), 640);
    EXPECT_FALSE(contains(record.value, secret));
  }
  must(bob.device.remove(alice_id));
  EXPECT_TRUE(stored().empty());
}

}  // namespace
}  // namespace pqwrap::signal

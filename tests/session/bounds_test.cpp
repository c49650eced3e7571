// The limits of a message's outside, of its payload, and of the keys that a session keeps.
#include "session/inbox.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

constexpr std::uint32_t last_counter = std::numeric_limits<std::uint32_t>::max();

struct BareRider {
  session::RiderKind kind = session::RiderKind::ping;
  std::uint8_t session = 0;
  std::size_t size = 0;
};

// Zeros stand for every tag and body.
Bytes outside_with(const std::vector<BareRider>& riders) {
  Bytes message = session::Header{}.encode(riders.size());
  wire::Writer writer(message);
  for (const BareRider& rider : riders) {
    writer.u8(std::to_underlying(rider.kind)).bytes(session::SessionId{rider.session});
    writer.sized(Bytes(rider.size)).bytes(session::RiderTag{});
  }
  writer.bytes(session::Salt{}).bytes(Bytes(crypto::tag_size));
  return message;
}

std::string_view parsing(const std::vector<BareRider>& riders) {
  return outcome(session::Message::parse(outside_with(riders)));
}

std::string_view reading_extensions(const Bytes& list) {
  Bytes payload;
  wire::Writer(payload).sized(list);
  wire::Reader reader(payload, "it");
  return outcome(session::Extensions::read(reader));
}

session::Chain chain_at(std::uint32_t epoch, std::uint32_t counter) {
  return {.next = {.epoch = {.number = epoch}, .counter = counter},
          .key = session::ChainKey::random()};
}

bool has_key(const session::Inbox& inbox, std::uint32_t epoch, std::uint32_t counter) {
  return inbox.find({.epoch = {.number = epoch}, .counter = counter}).has_value();
}

void spend_key(session::Inbox& inbox, std::uint32_t epoch, std::uint32_t counter,
               std::uint32_t previous = 0) {
  const session::Header header{.position = {.epoch = {.number = epoch}, .counter = counter},
                               .previous = previous};
  inbox.spend(header, inbox.find(header.position).value());
}

TEST(Outside, HasNoUnknownFlagAndALimitedSize) {
  Bytes message = outside_with({});
  EXPECT_EQ(outcome(session::Message::parse(flipped(message, 1, 0x04))), "malformed");
  EXPECT_EQ(outcome(session::Message::parse(flipped(message, 1, 0x08))), "malformed");
  message.resize(limits::one_shot_message);
  EXPECT_EQ(outcome(session::Message::parse(message)), "ok");
  message.push_back(0);
  EXPECT_EQ(outcome(session::Message::parse(message)), "too_large");
}

TEST(Riders, AreOfKnownKindsAndSizes) {
  using session::RiderKind;
  EXPECT_EQ(parsing({{.kind = RiderKind{0}}}), "malformed");
  EXPECT_EQ(parsing({{.kind = RiderKind{4}}}), "malformed");
  EXPECT_EQ(parsing({{.kind = RiderKind::ping, .size = 1}}), "malformed");
  EXPECT_EQ(parsing({{.kind = RiderKind::reply, .size = limits::rider_body}}), "ok");
  EXPECT_EQ(parsing({{.kind = RiderKind::reply, .size = limits::rider_body + 1}}), "too_large");
}

TEST(Riders, AreFewAndInOrderWithOneOpeningAtMost) {
  std::vector<BareRider> riders;
  riders.reserve(limits::riders);
  for (std::uint8_t id = 0; id < limits::riders; ++id) riders.push_back({.session = id});
  EXPECT_EQ(parsing(riders), "ok");
  riders.push_back({.session = 0xFF});
  EXPECT_EQ(parsing(riders), "malformed");

  EXPECT_EQ(parsing({{.session = 2}, {.session = 1}}), "malformed");
  EXPECT_EQ(parsing({{.session = 1}, {.session = 1}}), "malformed");
  constexpr auto opening = session::RiderKind::opening;
  EXPECT_EQ(parsing({{.kind = opening, .session = 1}, {.kind = opening, .session = 2}}),
            "malformed");
}

TEST(ExtensionList, IsInOrderAndOfALimitedSize) {
  EXPECT_EQ(reading_extensions({1, 0, 9, 0}), "ok");
  EXPECT_EQ(reading_extensions({2, 0, 1, 0}), "malformed");
  EXPECT_EQ(reading_extensions({1, 0, 1, 0}), "malformed");
  Bytes list{9};
  wire::Writer(list).sized(Bytes(limits::extensions - 2));
  EXPECT_EQ(reading_extensions(list), "too_large");
}

TEST(FrameContent, HasTheOneShotLimit) {
  const auto binding = must(sealing::Binding::for_message({}));
  const session::MessageKey key;
  Bytes message = session::Header{}.encode(0);
  session::encrypt_frame(message, key, binding, {}, Bytes(max_one_shot_size + 1),
                         crypto::fill_random);
  EXPECT_EQ(
      outcome(session::Payload::decrypt(must(session::Message::parse(message)), key, binding)),
      "too_large");
}

TEST(KeptKeys, AreTheOldestAndTheNewestAndNoMoreAreDerived) {
  constexpr auto oldest = static_cast<std::uint32_t>(limits::oldest_skipped_keys);
  constexpr auto kept = oldest + static_cast<std::uint32_t>(limits::skipped_keys);
  session::Inbox inbox(chain_at(1, 0));
  EXPECT_EQ(inbox.find({.epoch = {.number = 1}, .counter = kept + 5}).value().stepped_over.size(),
            kept);
  spend_key(inbox, 1, kept);
  EXPECT_TRUE(has_key(inbox, 1, oldest));
  spend_key(inbox, 1, kept + 2);
  EXPECT_TRUE(has_key(inbox, 1, oldest - 1));
  EXPECT_FALSE(has_key(inbox, 1, oldest));
  EXPECT_TRUE(has_key(inbox, 1, oldest + 1));
}

TEST(KeptKeys, AreNotSoughtFarAlongTheLastEpoch) {
  session::Inbox inbox(chain_at(1, 0));
  inbox.expect(chain_at(2, 0));
  spend_key(inbox, 2, 0, limits::counter_gap + 1);
  EXPECT_FALSE(has_key(inbox, 1, limits::counter_gap));
}

TEST(Counters, NeverWrapAround) {
  const session::Inbox inbox(chain_at(1, last_counter - 1));
  EXPECT_TRUE(has_key(inbox, 1, last_counter - 1));
  EXPECT_FALSE(has_key(inbox, 1, last_counter));
  EXPECT_FALSE(has_key(inbox, 1, 0));
}

}  // namespace
}  // namespace pqwrap::testing

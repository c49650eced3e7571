#include "seal/sealed.hpp"

#include "seal/card.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using Sealed = TwoParties;

Bytes binary(const std::string& text) { return must(std::move(dearmor(text).at(0))); }

TEST_F(Sealed, OpensAnyNumberOfTimesWithEveryKem) {
  const std::map<Kem, std::size_t> added{
      {Kem::ml_kem_768, 1108}, {Kem::ml_kem_1024, 1588}, {Kem::x_wing, 1140}};
  for (const Kem kem : all_kems) {
    Party carol("carol", clocks, kem);
    for (const std::size_t size :
         {std::size_t{0}, std::size_t{1}, std::size_t{65536}, max_one_shot_size}) {
      const Bytes message = must(seal(std::array{must(carol->card())}, pattern(size)));
      EXPECT_EQ(message.size(), size + added.at(kem));
      EXPECT_EQ(must(carol->open(message)).plaintext, pattern(size));
      const Opened again = must(carol->open(bytes_of(must(armor(message)))));
      EXPECT_EQ(again.trust, Trust::anonymous);
      EXPECT_FALSE(again.sender || again.device);
    }
  }
}

TEST_F(Sealed, AnyChangedByteOrLengthIsRejected) {
  for (const Kem kem : all_kems) {
    Party carol("carol", clocks, kem);
    Bytes message = must(seal(std::array{must(carol->card())}, bytes_of("secret")));
    for (std::size_t index = 0; index < message.size(); ++index) {
      const auto mask = static_cast<std::uint8_t>(1U << (index % 8));
      ASSERT_FALSE(carol->open(flipped(message, index, mask))) << index;
      ASSERT_FALSE(carol->open(ByteView(message).first(index))) << index;
    }
    message.push_back(0);
    EXPECT_EQ(carol.read(message), "[authentication_failed]");
  }
}

TEST_F(Sealed, IsBoundToItsRecipientAndContext) {
  const Bytes message = must(alice->seal("bob", bytes_of("hi"), bytes_of("here")));
  EXPECT_EQ(alice.read(message), "[wrong_recipient]");
  EXPECT_EQ(bob.read(message), "[authentication_failed]");
  EXPECT_EQ(bob.read(message, {.context = bytes_of("there")}), "[authentication_failed]");
  EXPECT_EQ(bob.read(message, {.context = bytes_of("here")}), "hi");
  EXPECT_EQ(outcome(alice->seal("bob", {}, Bytes(limits::context_size + 1))), "too_large");
}

TEST_F(Sealed, ToBobsKeyUnderAnotherNameDoesNotOpenAtBob) {
  auto mallory = must(sealing::Addressee::of(bob.core().self().identity));
  mallory.fingerprint.back() ^= 1U;
  mallory.sealing = sealing::schedule_for(mallory.key.kem(), mallory.fingerprint);
  const Bytes message =
      must(sealing::seal_message(mallory, {}, must(sealing::Binding::for_message({}))));
  EXPECT_EQ(bob.read(message), "[authentication_failed]");
}

TEST_F(Sealed, NeverSatisfiesAnInsistenceOnTheSender) {
  for (const std::size_t size : {std::size_t{2}, max_one_shot_size + 1}) {
    const Bytes message = must(alice->seal("bob", pattern(size)));
    EXPECT_EQ(bob.read(message, {.from = "alice"}), "[untrusted_sender]");
    EXPECT_EQ(bob.read(message, {.verified = true}), "[untrusted_sender]");
  }
}

TEST_F(Sealed, PastTheOneShotSizeIsRefusedUnread) {
  Bytes message = must(alice->seal("bob", pattern(max_one_shot_size)));
  message.push_back(0);
  EXPECT_EQ(bob.read(message), "[too_large]");
}

TEST_F(Sealed, AnyChangeToACardIsRejected) {
  Bytes card = binary(must(alice->card()));
  EXPECT_EQ(must(sealing::Card::parse(card)).encode(), card);
  for (std::size_t index = 0; index < card.size(); ++index) {
    ASSERT_FALSE(sealing::Card::parse(flipped(card, index))) << index;
  }
  EXPECT_EQ(outcome(sealing::Card::parse(ByteView(card).first(card.size() - 1))), "truncated");
  card.push_back(0);
  EXPECT_EQ(outcome(sealing::Card::parse(card)), "malformed");
}

TEST_F(Sealed, ACardWithARightChecksumIsStillChecked) {
  const auto good = must(sealing::Card::parse(binary(must(alice->card()))));
  const auto outcome_after = [&](const auto& change) {
    sealing::Card card = good;
    change(card);
    return outcome(sealing::Card::parse(card.encode()));
  };
  EXPECT_EQ(outcome_after([](auto& card) { card.identity.key[0] = card.identity.key[1] = 0xFF; }),
            "invalid_key");
  EXPECT_EQ(outcome_after([](auto& card) { card.prekey.key[0] = card.prekey.key[1] = 0xFF; }),
            "invalid_key");
  EXPECT_EQ(outcome_after([](auto& card) { card.identity.name = "a\x1b[2J"; }), "malformed");
  EXPECT_EQ(outcome_after([](auto& card) { card.identity.name.assign(129, 'a'); }), "too_large");
  EXPECT_EQ(outcome_after([](auto& card) { card.identity.kem = Kem{9}; }), "unsupported_version");
  EXPECT_EQ(outcome_after([](auto& card) { card.prekey.expires = Time::max(); }), "malformed");
}

TEST_F(Sealed, TheFingerprintCoversTheName) {
  sealing::PublicIdentity identity = alice.core().self().identity;
  identity.name = "bob";
  EXPECT_NE(identity.fingerprint(), alice.core().self().fingerprint);
}

TEST(SafetyDigits, AreTheLastSixtyOfTheFingerprint) {
  sealing::Fingerprint all_ones{};
  all_ones.fill(0xFF);
  EXPECT_EQ(sealing::safety_digits(all_ones),
            "42357 09850 08687 90785 32699 84665 64056 40394 57584 00791 31296 39935");
}

}  // namespace
}  // namespace pqwrap::testing

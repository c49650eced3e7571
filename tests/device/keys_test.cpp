// When keys come and go without the caller asking, and which of them a call may use.
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

class Keys : public TwoParties {
 protected:
  static bool has_overdue_prekeys(const Party& party) {
    return must(party.core().read([](auto& transaction) {
      return transaction.messenger.prekeys().has_expired(
          {.today = transaction.directory.now(), .passed = transaction.directory.now()});
    }));
  }
  [[nodiscard]] std::chrono::seconds life_of(const std::string& card) const {
    return must(inspect(bytes_of(card))).expires.value() - clocks->now;
  }

  static constexpr std::chrono::days year{365};
};

TEST_F(Keys, LoadingWrappingAndOpeningEachDeleteOverduePrekeys) {
  converse();
  Party loaded = alice.copy(alice.snapshot());
  clocks->pass(year);
  for (const Party* party : {&loaded, &alice, &bob}) ASSERT_TRUE(has_overdue_prekeys(*party));
  loaded.restart(loaded.snapshot());
  clocks->pass(limits::jump_confirmation);
  loaded.restart(loaded.snapshot());
  say(alice, bob);
  for (const Party* party : {&loaded, &alice, &bob}) EXPECT_FALSE(has_overdue_prekeys(*party));
}

TEST_F(Keys, APrekeyMadeWhileTheClockWasAheadIsNotHandedOut) {
  clocks->now += year;
  must(bob->card());
  clocks->now -= year / 2;
  EXPECT_EQ(life_of(must(bob->card())), 2 * limits::card_life);
}

TEST_F(Keys, AnOrdinaryCardNeverSharesAPublishedPrekey) {
  const std::string published = must(bob->card(year));
  clocks->now += year - std::chrono::days(45);
  EXPECT_NE(must(bob->card()), published);
}

TEST_F(Keys, ACardLastsLittleLongerThanWasAsked) {
  must(bob->card(5 * year));
  EXPECT_LE(life_of(must(bob->card(year))), year + limits::card_life);
}

TEST_F(Keys, AnExpiredCardDoesNotUndoANewerOne) {
  const std::string old = must(bob->card());
  clocks->now += year;
  alice.add(bob);
  must(alice->add_contact("bob", old));
  EXPECT_EQ(say(alice, bob).trust, Trust::unconfirmed);
}

TEST_F(Keys, AReaderInPiecesInsistsOnTheSenderToo) {
  const auto reading = [&](const Bytes& message, const OpenOptions& options) {
    Decryptor decryptor = must(bob->open_stream(options));
    Bytes out;
    return outcome(decryptor.update(message, out).and_then([&] { return decryptor.finish(out); }));
  };
  for (const std::size_t size : {std::size_t{5}, max_one_shot_size + 1}) {
    const Bytes first = must(alice->wrap("bob", pattern(size)));
    EXPECT_EQ(reading(first, {.from = "alice"}), "untrusted_sender");
    EXPECT_EQ(reading(first, {.verified = true}), "untrusted_sender");
    EXPECT_EQ(reading(first, {}), "ok");
  }
}

TEST_F(Keys, AReaderTakesNothingAfterTheEnd) {
  Decryptor decryptor = must(bob->open_stream());
  Bytes out;
  must(decryptor.update(must(alice->seal("bob", pattern(max_one_shot_size + 1))), out));
  must(decryptor.finish(out));
  EXPECT_EQ(outcome(decryptor.update(Bytes{0}, out)), "closed");
}

TEST_F(Keys, AGroupTakesNoCard) {
  const std::string group = std::string(43, 'A') + "=";
  EXPECT_EQ(outcome(alice->add_contact(group, must(alice->card()))), "name_taken");
}

TEST_F(Keys, DigitsThatFitTwoFingerprintsChooseNeither) {
  must(alice.core().write([&](device::Transaction& transaction) -> Result<> {
    for (const std::uint8_t last : Bytes{1, 2}) {
      contacts::Peer stranger = contacts::Peer::of(alice.core().self().identity);
      stranger.fingerprint = {};
      stranger.fingerprint.back() = last;
      TRY(transaction.records.put(store::Table::strangers, stranger.fingerprint, stranger));
    }
    return {};
  }));
  EXPECT_EQ(outcome(alice->accept(std::string(62, '0'), "carol")), "invalid_argument");
}

TEST_F(Keys, ParsedOnesAreNotCachedWithoutEnd) {
  contacts::Peer peer = contacts::Peer::of(bob.core().self().identity);
  std::vector<std::weak_ptr<const sealing::Addressee>> parsed;
  for (std::uint16_t number = 0; number < 300; ++number) {
    std::ranges::copy(wire::big_endian(number), peer.fingerprint.begin());
    parsed.emplace_back(must(alice.core().local().addressee(peer)));
  }
  EXPECT_TRUE(std::ranges::any_of(parsed, [](const auto& key) { return key.expired(); }));
}

TEST_F(Keys, AnUnknownTrustIsDamage) {
  EXPECT_EQ(outcome(wire::decode_record<contacts::KeyTrust>(Bytes{3})), "ok");
  EXPECT_EQ(outcome(wire::decode_record<contacts::KeyTrust>(Bytes{99})), "store_damaged");
}

TEST_F(Keys, AHugeNameIsNotLookedUp) {
  EXPECT_EQ(outcome(alice->seal(std::string(5 * limits::name_size, 'a'), {})), "invalid_argument");
}

TEST_F(Keys, AFailedGeneratorIsAnErrorThatChangesNothing) {
  alice.use_random([](crypto::MutableBytes) { throw std::runtime_error("no randomness"); });
  const auto before = alice.state();
  EXPECT_EQ(outcome(alice->wrap("bob", bytes_of("secret"))), "internal");
  EXPECT_EQ(alice.state(), before);
}

}  // namespace
}  // namespace pqwrap::testing

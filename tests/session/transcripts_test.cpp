// Replays the known-answer transcripts, which the second implementation made, byte for byte.
#include <filesystem>

#include "seal/card.hpp"
#include "session/prekeys.hpp"
#include "support/devices.hpp"
#include "support/vectors.hpp"

namespace pqwrap::testing {
namespace {

crypto::KemSeed seed_of(const Json& digits) {
  return crypto::KemSeed::random(replay(unhex(digits)));
}
Time time_of(const Json& seconds) {
  return Time(std::chrono::seconds(seconds.get<std::int64_t>()));
}
ByteView utf8(const Json& text) { return bytes_of(text.get_ref<const std::string&>()); }

class Player {
 public:
  explicit Player(const Json& transcript) {
    std::vector<Bytes> cards;
    for (const Json& device : transcript["devices"]) {
      cards.push_back(add_device(device, time_of(transcript["time"])));
    }
    for (std::size_t side = 0; side < 2; ++side)
      must(sides_[side]->add_contact("peer", text_of(cards[1 - side])));
  }

  void play(std::size_t index, const Json& step) {
    const std::size_t side = step["device"];
    *random_ = replay(unhex(step.value("random", Json(""))));
    if (step["do"] == "send") {
      send(sides_[side], index, step);
    } else if (step["do"] == "receive") {
      receive(sides_[side], step);
    } else if (step["do"] == "save") {
      saved_[side] = sides_[side].snapshot();
    } else if (step["do"] == "restore") {
      sides_[side].restart(saved_[side]);
    } else if (step["do"] == "wait") {
      clocks_[side]->pass(std::chrono::days(step["days"].get<int>()));
      must(sides_[side]->expire_keys());
    } else {
      must(sides_[side]->set_rekey_interval(step.at("frames")));
    }
  }

 private:
  // Gives its card.
  Bytes add_device(const Json& device, Time now) {
    clocks_.push_back(std::make_shared<Clocks>(now));
    const Kem kem = must(parse_kem(device["kem"].get<std::string>()));
    *random_ = replay(unhex(device["identitySeed"]));
    Party& party =
        sides_.emplace_back(device["name"], clocks_.back(), kem,
                            [random = random_](crypto::MutableBytes out) { (*random)(out); });
    party.take_coins_as_drawn();
    session::Prekeys prekeys;
    prekeys.all.push_back(session::OwnPrekey::from_seed(kem, seed_of(device["prekeySeed"]),
                                                        time_of(device["prekeyExpiry"])));
    must(party.core().write([&](auto& transaction) {
      return transaction.records.put(store::Table::prekeys, {}, prekeys);
    }));

    const auto published = session::OwnPrekey::from_seed(kem, seed_of(device["cardPrekeySeed"]),
                                                         time_of(device["cardPrekeyExpiry"]));
    Bytes card = sealing::Card{.identity = party.core().self().identity,
                               .prekey = published.public_half(kem)}
                     .encode();
    EXPECT_EQ(party.fingerprint(), device["fingerprint"].get<std::string>());
    EXPECT_EQ(wire::hex(crypto::sha256({card})), device["cardSha256"].get<std::string>());
    std::string ours = sealing::safety_digits(party.core().self().fingerprint);
    std::string theirs = device["safetyLine"];
    std::erase(ours, ' ');
    std::erase(theirs, ' ');
    EXPECT_EQ(ours, theirs);
    return card;
  }

  void send(Party& party, std::size_t index, const Json& step) {
    const Result<Bytes> message =
        party->wrap("peer", utf8(step["content"]), utf8(step.value("context", Json(""))));
    ASSERT_EQ(outcome(message), step["expect"].value("error", "ok"));
    if (!message) return;
    ASSERT_EQ(message->size(), step["expect"]["size"].get<std::size_t>());
    ASSERT_EQ(wire::hex(crypto::sha256({*message})), step["expect"]["sha256"].get<std::string>());
    sent_[index] = *message;
  }

  void receive(Party& party, const Json& step) {
    Bytes message = sent_.at(step["from"]);
    if (step.contains("flip")) message = flipped(message, step["flip"]);
    const Result<Opened> opened =
        party->open(message, {.context = utf8(step.value("context", Json("")))});
    ASSERT_EQ(outcome(opened), step["expect"].value("error", "ok"));
    if (!opened) return;
    EXPECT_EQ(text_of(opened->plaintext), step["expect"]["content"].get<std::string>());
    EXPECT_EQ(opened->trust == Trust::pinned, step["expect"]["confirmed"].get<bool>());
  }

  std::vector<std::shared_ptr<Clocks>> clocks_;
  std::shared_ptr<crypto::Random> random_ = std::make_shared<crypto::Random>();
  std::vector<Party> sides_;
  std::array<Snapshot, 2> saved_;
  std::map<std::size_t, Bytes> sent_;
};

// PQWRAP_TRANSCRIPTS names another folder of them.
TEST(Transcripts, AreReproduced) {
  const char* other = std::getenv("PQWRAP_TRANSCRIPTS");
  int played = 0;
  for (const auto& file : std::filesystem::directory_iterator(
           other != nullptr ? other : PQWRAP_SOURCE_DIR "/docs/transcripts")) {
    if (file.path().extension() != ".json") continue;
    const Json transcript = Json::parse(std::ifstream(file.path()));
    Player player(transcript);
    for (std::size_t index = 0; index < transcript["steps"].size(); ++index) {
      SCOPED_TRACE(file.path().filename().string() + ", step " + std::to_string(index));
      ASSERT_NO_FATAL_FAILURE(player.play(index, transcript["steps"][index]));
    }
    ++played;
  }
  EXPECT_GE(played, 20);
}

}  // namespace
}  // namespace pqwrap::testing

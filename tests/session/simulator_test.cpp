// Two devices on a seeded network. PQWRAP_SEEDS sets how many seeds run, and PQWRAP_FIRST_SEED the
// first.
#include <cstdlib>
#include <random>
#include <set>

#include "session/message.hpp"
#include "support/devices.hpp"

namespace pqwrap::testing {
namespace {

using session::Message;

struct Packet {
  std::size_t to;
  Bytes message;
  std::string text;
  Time sent;
};

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed)
      : dice_(seed),
        damages_state_(seed % 2 == 1),
        damages_both_(seed % 8 == 7),
        sides_{make_side("alice", 2 * seed), make_side("bob", (2 * seed) + 1)} {
    for (std::size_t side = 0; side < 2; ++side) {
      sides_[side].add(sides_[1 - side]);
      if (chance(25)) must(sides_[side]->set_rekey_interval(3));
    }
    for (std::size_t side = 0; side < 2; ++side)
      snapshots_[side].push_back(sides_[side].snapshot());
  }

  void run() {
    if (chance(40)) {
      send(0);
      send(1);
    }
    for (int step = 0; step < 60; ++step) act();
    // What is still under way arrives before the recovery, or long after it. Then it may revive a
    // session that one side has lost, which takes a second recovery.
    if (chance(50)) drain();
    recover();
    if (!network_.empty()) {
      drain();
      recover();
    }
    require(last_session_[0] == last_session_[1], "the sides did not settle on one session");
  }

 private:
  Party make_side(const char* name, std::uint64_t seed) {
    return {name, clocks_, chance(90) ? Kem::ml_kem_768 : all_kems.at(below(3)),
            seeded_random(seed)};
  }

  std::size_t below(std::size_t bound) { return dice_() % bound; }
  bool chance(std::size_t percent) { return below(100) < percent; }
  void require(bool condition, const std::string& failure) const {
    if (!condition) throw std::runtime_error(failure + ", after:\n" + trace_);
  }
  void trace(std::size_t side, const std::string& event) {
    trace_ += sides_[side].name() + " " + event + "\n";
  }

  void act() {
    const std::size_t side = below(2);
    const std::size_t roll = below(100);
    if (roll < 42) {
      send(side);
    } else if (roll < 88) {
      carry();
    } else if (roll < 91) {
      keep_silent();
    } else if (roll < 95) {
      trace(side, "saves " + std::to_string(snapshots_[side].size()));
      snapshots_[side].push_back(sides_[side].snapshot());
    } else if (damages_state_) {
      damage(damages_both_ ? side : 0);
    }
  }

  // Silences add up to no more than a first message may wait, unless losses are allowed anyway.
  void keep_silent() {
    const std::chrono::days silence(
        damages_state_ ? below(120) : std::min<std::size_t>(below(20), 30 - waited_));
    waited_ += static_cast<std::size_t>(silence.count());
    clocks_->pass(silence);
  }

  void damage(std::size_t side) {
    damaged_ = true;
    opened_[side].clear();
    if (chance(25)) {
      trace(side, "loses all sessions");
      sides_[side].lose_sessions();
    } else if (chance(15)) {
      trace(side, "resets");
      must(sides_[side]->reset(sides_[1 - side].name()));
    } else {
      const std::size_t saved = below(snapshots_[side].size());
      trace(side, "goes back to " + std::to_string(saved));
      sides_[side].restart(snapshots_[side][saved]);
      // As in a virtual machine, whose generator goes back too.
      if (chance(30))
        sides_[side].use_random(seeded_random(dice_() % 2 + (side << 40U) + (1ULL << 50U)));
    }
  }

  void send(std::size_t side) {
    std::string text = "message " + std::to_string(++sent_);
    Result<Bytes> message = sides_[side]->wrap(sides_[1 - side].name(), bytes_of(text));
    if (outcome(message) == "card_expired") {
      text.clear();
      message = sides_[side]->wrap(sides_[1 - side].name(), {});
    }
    Packet packet{
        .to = 1 - side, .message = must(std::move(message)), .text = text, .sent = clocks_->now};
    check_nonce(side, packet.message);
    network_.push_back(std::move(packet));
  }

  // One place in one chain is one message key, so a salt that repeats there repeats key and nonce.
  void check_nonce(std::size_t side, const Bytes& bytes) {
    const auto message = must(Message::parse(bytes));
    const session::Header& header = message.header;
    const auto place =
        std::tuple(side, header.session, header.position.epoch.number, header.position.epoch.check,
                   header.position.counter, message.salt);
    require(nonces_.try_emplace(place, bytes).first->second == bytes,
            "a key and nonce were used twice");
    last_session_[side] = header.session;

    std::string event = "sends " + std::to_string(sent_) + " in " +
                        wire::hex(header.session).substr(0, 4) + " at " +
                        std::to_string(header.position.epoch.number) + "." +
                        std::to_string(header.position.counter);
    for (const session::Rider& rider : message.riders) {
      event += " +" + std::to_string(std::to_underlying(rider.kind)) + ":" +
               wire::hex(rider.session).substr(0, 4);
    }
    trace(side, event);
  }

  void carry() {
    if (network_.empty()) return;
    const auto chosen =
        network_.begin() + static_cast<std::ptrdiff_t>(chance(65) ? 0 : below(network_.size()));
    const bool comes_again = chance(10);
    if (!chance(12)) deliver(*chosen);
    if (!comes_again) network_.erase(chosen);
  }

  bool deliver(const Packet& packet) {
    const Result<Opened> opened = sides_[packet.to]->open(packet.message);
    trace(packet.to, "gets " + packet.text + ": " + std::string(outcome(opened)));
    if (opened) {
      require(text_of(opened->plaintext) == packet.text, "the wrong plaintext arrived");
      require(opened_[packet.to].insert(packet.message).second, "a message opened twice");
      ever_opened_.insert(packet.message);
      return true;
    }
    const Errc code = opened.error().code;
    if (code == Errc::already_opened) {
      require(ever_opened_.contains(packet.message), "a new message passed for a duplicate");
      return false;
    }
    const bool explained =
        code == Errc::unknown_session || code == Errc::out_of_step || code == Errc::unknown_prekey;
    const bool waited_too_long = (code == Errc::unknown_prekey && waited_ > 30) ||
                                 clocks_->now - packet.sent >= limits::old_key_life;
    require(explained && (damaged_ || waited_too_long),
            "a message was lost: " + opened.error().message);
    return false;
  }

  void drain() {
    std::ranges::shuffle(network_, dice_);
    for (const Packet& packet : std::exchange(network_, {})) deliver(packet);
  }

  bool round_trip(std::size_t first) {
    bool arrived = true;
    for (const std::size_t side : {first, 1 - first}) {
      send(side);
      const Packet packet = std::move(network_.back());
      network_.pop_back();
      arrived &= deliver(packet);
    }
    return arrived;
  }

  // A rollback may stay hidden for a while, behind the keys of lost messages. So the three round
  // trips count from the first that fails, and five in a row must then succeed.
  void recover() {
    const std::size_t first = below(2);
    int since_failure = 0;
    for (int in_a_row = 0; in_a_row < 5;) {
      const bool arrived = round_trip(first);
      in_a_row = arrived ? in_a_row + 1 : 0;
      if (!arrived || since_failure > 0) ++since_failure;
      if (arrived || since_failure <= 3) continue;
      require(std::exchange(damages_both_, false), "three round trips did not repair the session");
      // With no session known to both, neither can tell who is writing.
      must(sides_[first]->reset(sides_[1 - first].name()));
      since_failure = 0;
    }
  }

  std::mt19937_64 dice_;
  bool damages_state_;
  bool damages_both_;
  std::shared_ptr<Clocks> clocks_ = std::make_shared<Clocks>();
  std::array<Party, 2> sides_;
  std::array<std::vector<Snapshot>, 2> snapshots_;
  std::vector<Packet> network_;

  std::string trace_;
  std::size_t sent_ = 0;
  std::size_t waited_ = 0;
  bool damaged_ = false;
  std::array<std::set<Bytes>, 2> opened_;
  std::set<Bytes> ever_opened_;
  std::array<session::SessionId, 2> last_session_{};
  std::map<std::tuple<std::size_t, session::SessionId, std::uint32_t, std::array<std::uint8_t, 3>,
                      std::uint32_t, session::Salt>,
           Bytes>
      nonces_;
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

TEST(Simulator, LosesNothingWithoutCauseAndAlwaysRecovers) {
  const std::uint64_t first = setting("PQWRAP_FIRST_SEED", 0);
  for (std::uint64_t seed = first; seed < first + setting("PQWRAP_SEEDS", 400); ++seed) {
    EXPECT_NO_THROW(Simulation(seed).run()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace pqwrap::testing

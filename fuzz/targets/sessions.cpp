// Two devices, on a network that loses, delays, repeats and damages messages, with users who reset,
// restore and roll back.
#include "fuzz/support/target.hpp"

namespace pqwrap::fuzz {
namespace {

class Sessions final : public Target {
 public:
  Sessions() {
    for (const Kem kem : testing::all_kems) {
      Party alice("alice", clocks);
      Party bob("bob", clocks, kem);
      alice.add(bob);
      bob.add(alice);
      starts_.push_back({alice.snapshot(), bob.snapshot()});
    }
  }

  [[nodiscard]] std::vector<Bytes> seeds() const override {
    std::vector<Bytes> all;
    for (std::uint8_t step = 0; step < steps; ++step) {
      const auto start = static_cast<std::uint8_t>(step % starts_.size());
      all.push_back({start, say, 0, post, 1, say, 1, say, 0, step, 0, 0, 0});
      all.push_back({0, post, 0, post, 1, deliver, 0, 0, 0, deliver, 1, 0, 0, step, 1, 99, 1});
    }
    // More handshakes than there is room for, left open or confirmed.
    for (const std::uint8_t answer : {post, say}) {
      Bytes& resets = all.emplace_back(Bytes{0});
      for (int count = 0; count < 6; ++count)
        resets = seed(resets, Bytes{reset, 0, say, 0, answer, 1, say, 0});
    }
    return all;
  }

 private:
  enum Step : std::uint8_t {
    say,
    post,
    deliver,
    damage,
    save,
    roll_back,
    restore,
    reset,
    lapse,
    set_interval,
    steps
  };
  static constexpr int most_steps = 48;

  struct Letter {
    Bytes message;
    std::string text;
    bool opened = false;  // By the recipient, as far as its state goes back.
    bool held = false;
  };

  struct Side {
    Party party;
    Snapshot saved;
    std::vector<Letter> mail;  // All that was ever sent to it.
    bool went_back = false;    // By a rollback, a restore or a reset.
  };

  void test(Input& input) override {
    const auto& start = input.pick(starts_);
    for (std::size_t index = 0; index < 2; ++index) {
      Side& side = sides_.at(index);
      side.saved = start.at(index);
      side.party.restart(side.saved);
      side.mail.clear();
      side.went_back = false;
    }
    calm_ = true;
    for (int count = 0; count < most_steps && !input.empty(); ++count) take_step(input);
    check_recovery();
  }

  Side& other(const Side& side) { return sides_.at(&side == sides_.data() ? 1 : 0); }

  void take_step(Input& input) {
    const std::size_t step = input.below(steps);
    Side& side = input.pick(sides_);
    if (step == say) open(other(side), write(side), false);
    if (step == post) write(side);
    if ((step == deliver || step == damage) && !side.mail.empty()) {
      Letter& letter = side.mail[side.mail.size() - 1 - input.below(side.mail.size())];
      if (step == deliver) open(side, letter, input.flag());
      if (step == damage)
        open_damaged(side, letter, Input(input.chunk()).variant_of(letter.message));
    }
    if (step == save) side.saved = side.party.snapshot();
    if (step == roll_back || step == restore) go_back(side, step == restore);
    if (step == reset) must(side.party->reset(other(side).party.name()));
    if (step == reset) side.went_back = true;
    if (step == lapse) let_pass(std::chrono::days(input.below(100)));
    if (step == set_interval) must(side.party->set_rekey_interval(input.byte() % 4U));
    calm_ = calm_ && step != roll_back && step != restore && step != reset && step != lapse;
  }

  void let_pass(std::chrono::days days) {
    clocks->now += days;
    clocks->running += days;
    for (Side& side : sides_) must(side.party->expire_keys());
  }

  static void go_back(Side& side, bool to_backup) {
    side.went_back = true;
    if (to_backup) {
      side.party.lose_sessions();
      return;
    }
    side.party.restart(side.saved);
    must(side.party->expire_keys());
    for (Letter& letter : side.mail) letter.opened = false;
  }

  Letter& write(Side& from) {
    Side& to = other(from);
    std::string text = "to " + to.party.name() + ", number " + std::to_string(to.mail.size());
    Result<Bytes> message = from.party->wrap(to.party.name(), bytes_of(text));
    if (testing::outcome(message) == "card_expired") {
      text.clear();
      message = from.party->wrap(to.party.name(), {});
    }
    return to.mail.emplace_back(must(std::move(message)), std::move(text));
  }

  // Says whether it opened with its sender proved.
  bool open(Side& side, Letter& letter, bool hold) const {
    const Snapshot before = side.party.snapshot();
    const Result<Opened> opened = side.party->open(letter.message, {.hold = hold});
    if (!opened) {
      check_unopened(opened.error(), side.party, before);
      check(!calm_ || (letter.opened && opened.error().code == Errc::already_opened),
            "in any order, every message opens");
      return false;
    }
    check(text_of(opened->plaintext) == letter.text, "a message gives its own text");
    // An empty first message names no prekey, so only its session knows it as a replay.
    check(!letter.opened || (hold && letter.held) || letter.text.empty(), "a message opens once");
    letter.opened = true;
    letter.held = letter.held || hold;
    return opened->trust == Trust::pinned;
  }

  static void open_damaged(Side& side, const Letter& letter, const Bytes& message) {
    if (message == letter.message) return;
    const Snapshot before = side.party.snapshot();
    const Result<Opened> opened = side.party->open(message);
    check(!opened, "a changed message does not open");
    check_unopened(opened.error(), side.party, before);
  }

  // Whatever has happened, writing to each other mends it. If no session is common to both any
  // more, that takes a reset.
  void check_recovery() {
    if (recovers()) return;
    check(sides_[0].went_back && sides_[1].went_back, "one side's loss mends by itself");
    must(sides_[0].party->reset("bob"));
    check(recovers(), "a reset mends all");
  }

  bool recovers() {
    for (std::uint32_t trip = 0; trip < limits::longest_backoff + 8; ++trip) {
      const bool there = open(sides_[1], write(sides_[0]), false);
      if (open(sides_[0], write(sides_[1]), false) && there) return true;
    }
    return false;
  }

  std::vector<std::array<Snapshot, 2>> starts_;
  std::array<Side, 2> sides_{Side{Party("alice", clocks)}, Side{Party("bob", clocks)}};
  bool calm_ = true;  // Only the network has misbehaved.
};

}  // namespace

std::unique_ptr<Target> make_sessions() { return std::make_unique<Sessions>(); }

}  // namespace pqwrap::fuzz

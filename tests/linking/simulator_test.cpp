// Alice's devices, a thief's and Bob on a seeded network. Devices are linked, retired and stolen.
// PQWRAP_SEEDS sets how many seeds run, and PQWRAP_FIRST_SEED the first.
#include <cstdlib>
#include <deque>
#include <random>
#include <set>

#include "linking/family.hpp"

namespace pqwrap::testing {
namespace {

using Keys = std::set<std::string>;

struct Computer {
  Party party;
  bool is_thiefs = false;
  bool is_off = false;  // The owner has retired it, and no longer uses it.
};

struct Envelope {
  std::optional<std::size_t> to;  // Absent: to Bob.
  std::size_t from = 0;
  Bytes message;
  Keys retires;  // What an owner's device had retired, if the message proves its sender.
};

class Household {
 public:
  explicit Household(std::uint64_t seed)
      : dice_(seed), next_seed_(seed << 8U), has_thief_(seed % 4 != 0), bob_(make("bob")) {
    Party& first = computers_.emplace_back(make("0")).party;
    must(first->add_contact("bob", must(bob_->card())));
    must(bob_->add_contact("alice", must(first->card())));
    must(first->verify("bob", bob_.fingerprint()));
    must(bob_->verify("alice", first.fingerprint()));
  }

  // Says what the run reached, so that the test can tell that it reaches everything.
  Keys run() {
    for (int step = 0; step < 40; ++step) {
      act();
      check_trust();
    }
    std::ranges::shuffle(network_, dice_);
    for (const Envelope& envelope : std::exchange(network_, {})) deliver(envelope);
    if (!has_thief_) check_that_all_arrives();
    check_trust();
    return reached_;
  }

 private:
  static constexpr std::size_t most_computers = 7;

  Party make(std::string name) {
    return {std::move(name), clocks_, Kem::ml_kem_768, seeded_random(next_seed_++)};
  }
  std::size_t below(std::size_t bound) { return dice_() % bound; }
  bool chance(std::size_t percent) { return below(100) < percent; }
  void trace(std::size_t index, const std::string& event) {
    trace_ += (computers_[index].is_thiefs ? "thief's " : "") + computers_[index].party.name() +
              " " + event + "\n";
  }
  void require(bool condition, const std::string& failure) const {
    if (!condition) throw std::runtime_error(failure + ", after:\n" + trace_);
  }

  void act() {
    const std::size_t index = below(computers_.size());
    const std::size_t roll = below(100);
    if (computers_[index].is_off) return;
    if (roll < 34) {
      write_to_bob(index);
    } else if (roll < 50) {
      write_to_alice();
    } else if (roll < 60) {
      carry();
    } else if (roll < 74) {
      // Without a thief only the newest device links and retires, so no two can disagree.
      link_from(has_thief_ ? index : computers_.size() - 1);
    } else if (roll < 88) {
      retire_from(has_thief_ ? index : computers_.size() - 1);
    } else if (roll < 90) {
      trace_ += "bob loses his sessions\n";
      bob_.lose_sessions();
    } else if (roll < 95) {
      settle();
    } else if (has_thief_) {
      steal(index);
    }
  }

  void link_from(std::size_t index) {
    Computer& from = computers_[index];
    if (Keys(std::from_range, must(from.party->own_devices()).retired)
            .contains(from.party.fingerprint()))
      return;
    // A thief can vouch for any card that it has seen.
    if (from.is_thiefs && chance(30)) {
      Party& other = computers_[below(computers_.size())].party;
      if (from.party->link(bytes_of(must(other->card()))))
        trace(index, "vouches for " + other.name());
      return;
    }
    if (computers_.size() >= most_computers) return;
    Computer& added =
        computers_.emplace_back(make(std::to_string(computers_.size())), from.is_thiefs);
    trace(index, "links " + added.party.name());
    link_devices(from.party, added.party);
    if (added.is_thiefs) thiefs_keys_.insert(added.party.fingerprint());
    if (chance(70)) introduce(index, computers_.size() - 1);
  }

  // What people do after linking. Left to chance alone, few devices would get a session.
  void introduce(std::size_t voucher, std::size_t added) {
    write_to_alice();
    write_to_bob(voucher);
    write_to_alice();
    write_to_bob(added);
  }

  void retire_from(std::size_t index) {
    Computer& from = computers_[index];
    Keys known;
    for (const Identity& linked : must(from.party->own_devices()).linked)
      known.insert(linked.fingerprint);
    if (has_thief_) known.insert(from.party.fingerprint());
    if (!has_thief_ && trust_of(bob_, "alice", from.party) != "verified") return;

    const bool answers_theft = !from.is_thiefs && !stolen_.empty() && chance(85);
    const std::size_t chosen = below(computers_.size());
    for (std::size_t other = 0; other < computers_.size(); ++other) {
      const std::string key = computers_[other].party.fingerprint();
      if (!known.contains(key) || !(answers_theft ? stolen_.contains(key) : other == chosen))
        continue;
      trace(index, "retires " + computers_[other].party.name());
      must(from.party->retire(key));
      computers_[other].is_off |= !has_thief_;
    }
    if (chance(60)) write_to_bob(index);
  }

  void steal(std::size_t index) {
    Computer& victim = computers_[index];
    if (victim.is_thiefs) return;
    trace(index, "is stolen");
    victim.is_thiefs = true;
    stolen_.insert(victim.party.fingerprint());
    thiefs_keys_.insert(victim.party.fingerprint());
    thief_is_out_ = false;
    if (computers_.size() >= most_computers || !chance(30)) return;
    trace_ += "and its backup is restored\n";
    Party restored = victim.party.copy(victim.party.snapshot(64));
    restored.use_random(seeded_random(next_seed_++));
    computers_.emplace_back(std::move(restored));
  }

  // Bob calls Alice, who reads out the number of a device that she still has.
  void settle() {
    if (!is_disputed()) return;
    for (std::size_t index = 0; index < computers_.size(); ++index) {
      const Party& device = computers_[index].party;
      if (thiefs_keys_.contains(device.fingerprint())) continue;
      if (!bob_->verify("alice", device.fingerprint())) continue;
      trace(index, "is verified by bob");
      reached_.insert("settled");
      require(trust_of(bob_, "alice", device) == "verified", "a comparison did not settle it");
      was_trusted_.clear();
      return;
    }
  }

  bool is_disputed() { return std::ranges::any_of(must(bob_->vouches()), &Vouching::disputed); }

  void write_to_bob(std::size_t index) {
    Computer& from = computers_[index];
    Envelope envelope{.from = index, .message = must(from.party->wrap("bob", bytes_of("text")))};
    if (!from.is_thiefs && must(from.party->contact("bob")).devices.at(0).confirmed) {
      envelope.retires.insert_range(must(from.party->own_devices()).retired);
    }
    post(std::move(envelope));
  }

  void write_to_alice() {
    const Result<Bytes> message = bob_->wrap("alice", bytes_of("text"));
    trace_ += "bob writes: " + std::string(outcome(message)) + "\n";
    require(message || (has_thief_ && outcome(message) == "identity_changed"), "bob cannot write");
    require(!message || !is_disputed(), "bob wrote during a dispute");
    for (std::size_t index = 0; message && index < computers_.size(); ++index) {
      Computer& reader = computers_[index];
      if (reader.is_thiefs && thief_is_out_) {
        require(!reader.party->open(*message), "the thief read a message after the retirement");
      } else if (!reader.is_off) {
        post({.to = index, .message = *message});
      }
    }
  }

  void post(Envelope envelope) {
    if (chance(75)) deliver(envelope);
    if (chance(25)) network_.push_back(std::move(envelope));
  }

  void carry() {
    if (network_.empty()) return;
    const auto chosen = network_.begin() + static_cast<std::ptrdiff_t>(below(network_.size()));
    deliver(*chosen);
    network_.erase(chosen);
  }

  void deliver(const Envelope& envelope) {
    if (envelope.to) {
      trace(*envelope.to, "gets: " + computers_[*envelope.to].party.read(envelope.message));
      return;
    }
    const std::string sender = computers_[envelope.from].party.fingerprint();
    const Result<Opened> opened = bob_->open(envelope.message);
    trace(envelope.from,
          "reaches bob: " + std::string(opened ? to_string(opened->trust) : outcome(opened)));
    if (opened && was_trusted_.contains(sender)) {
      heard_retired_.insert_range(envelope.retires);
      thief_is_out_ |= !stolen_.empty() && std::ranges::includes(envelope.retires, stolen_);
    }
    const bool passes =
        opened && (opened->trust == Trust::pinned || opened->trust == Trust::verified);
    require(!(passes && thief_is_out_ && thiefs_keys_.contains(sender)),
            "the thief passed for alice");
    check_trust();
  }

  void check_trust() {
    if (is_disputed()) reached_.insert("disputed");
    if (thief_is_out_) reached_.insert(thief_was_vouched_ ? "cut" : "retired");
    require(has_thief_ || !reached_.contains("disputed"), "there is a dispute without a thief");
    for (const ContactDevice& device : must(bob_->contact("alice")).devices) {
      const std::string& key = device.identity.fingerprint;
      if (device.trust == Trust::changed) continue;
      // A comparison is the one thing that undoes a retirement.
      require(!heard_retired_.contains(key) || reached_.contains("settled"),
              "a retired key is trusted");
      require(!(thief_is_out_ && thiefs_keys_.contains(key)), "a key of the thief's is trusted");
      was_trusted_.insert(key);
      thief_was_vouched_ |= thiefs_keys_.contains(key) && !stolen_.contains(key);
    }
  }

  // With a network that works, every device in use is verified both ways, and has been heard.
  void check_that_all_arrives() {
    const auto is_verified = [](const Result<Opened>& opened) {
      return opened && opened->trust == Trust::verified;
    };
    const auto round_trip = [&] {
      const Bytes message = must(bob_->wrap("alice", bytes_of("text")));
      bool all_is_well = true;
      for (Computer& computer : computers_) {
        if (computer.is_off) continue;
        all_is_well &= is_verified(computer.party->open(message));
        all_is_well &= must(computer.party->own_devices()).unheard.empty();
        const Bytes answer = must(computer.party->wrap("bob", bytes_of("text")));
        all_is_well &= is_verified(bob_->open(answer));
      }
      return all_is_well;
    };
    for (int trips = 0; !round_trip(); ++trips) require(trips < 40, "a device was left out");
    for (const Computer& computer : computers_) {
      const bool is_trusted = trust_of(bob_, "alice", computer.party) == "verified";
      require(is_trusted != computer.is_off, "bob's list of devices is not alice's");
      if (computer.is_off) reached_.insert("replaced");
    }
  }

  std::mt19937_64 dice_;
  std::uint64_t next_seed_;
  bool has_thief_;
  std::shared_ptr<Clocks> clocks_ = std::make_shared<Clocks>();
  Party bob_;
  std::deque<Computer> computers_;
  std::vector<Envelope> network_;

  Keys stolen_;
  Keys thiefs_keys_;           // Those, and the ones that the thief has made.
  Keys was_trusted_;           // By Bob, since his last comparison.
  Keys heard_retired_;         // From the owner.
  bool thief_is_out_ = false;  // Bob has heard the owner retire every stolen key.
  bool thief_was_vouched_ = false;
  Keys reached_;
  std::string trace_;
};

TEST(LinkingSimulator, KeepsTheThiefOutAndLosesNoDeviceOfTheOwners) {
  const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* value = std::getenv(name);
    return value == nullptr ? otherwise : std::stoull(value);
  };
  const std::uint64_t first = setting("PQWRAP_FIRST_SEED", 0);
  const std::uint64_t seeds = setting("PQWRAP_SEEDS", 200);
  std::map<std::string, int> reached;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    ASSERT_NO_THROW(for (const std::string& end : Household(seed).run())++ reached[end])
        << "seed " << seed;
  }
  for (const auto* end : {"replaced", "retired", "cut", "disputed", "settled"}) {
    RecordProperty(end, reached[end]);
    EXPECT_TRUE(seeds < 200 || reached[end] > 0) << "no seed reached: " << end;
  }
}

}  // namespace
}  // namespace pqwrap::testing

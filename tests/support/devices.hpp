// Devices in memory whose clocks, randomness and stored state a test controls.
#pragma once

#include <map>

#include "device/core.hpp"
#include "pqwrap/pqwrap.hpp"
#include "support/expect.hpp"

namespace pqwrap::testing {

using Snapshot = std::vector<store::Record>;

// A stream of bytes that repeats for the same seed.
inline crypto::Random seeded_random(std::uint64_t seed) {
  return [seed, count = std::make_shared<std::uint64_t>()](crypto::MutableBytes out) {
    crypto::shake256({wire::big_endian(seed), wire::big_endian((*count)++)}, out);
  };
}

inline Bytes pattern(std::size_t size) {
  Bytes bytes(size);
  if (size > 0) seeded_random(size)(bytes);
  return bytes;
}

inline Bytes flipped(Bytes bytes, std::size_t index, std::uint8_t mask = 1) {
  bytes.at(index) ^= mask;
  return bytes;
}

struct Clocks {
  Time now = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);
  messaging::RunningTime running{};

  // Time that goes by while the programs run. A change of `now` alone is a jump of the clock.
  void pass(std::chrono::seconds time) {
    now += time;
    running += time;
  }
};

class Party {
 public:
  Party(std::string name, std::shared_ptr<Clocks> clocks, Kem kem = Kem::ml_kem_768,
        crypto::Random random = crypto::fill_random)
      : name_(std::move(name)), clocks_(std::move(clocks)), random_(std::move(random)) {
    const device::StoredIdentity identity{
        .kem = kem, .seed = crypto::KemSeed::random(random_), .name = name_};
    restart(
        {store::Record{.table = store::Table::identity, .value = wire::encode_record(identity)}});
  }

  // Another party with the same name and clocks, on a copy of a home.
  [[nodiscard]] Party copy(const Snapshot& snapshot) const {
    Party other(name_, clocks_, Kem::ml_kem_768);
    other.restart(snapshot);
    return other;
  }

  void restart(const Snapshot& snapshot) {
    device_ =
        must(device::Core::start(store::create_in_memory(snapshot),
                                 {.clock = [clocks = clocks_] { return clocks->now; },
                                  .running_time = [clocks = clocks_] { return clocks->running; },
                                  .random = random_,
                                  .hedges_coins = hedges_coins_}));
  }
  void use_random(crypto::Random random) {
    random_ = std::move(random);
    restart(snapshot());
  }
  void take_coins_as_drawn() {
    hedges_coins_ = false;
    restart(snapshot());
  }

  [[nodiscard]] Snapshot snapshot(unsigned tables = 128) const {
    Snapshot records;
    const auto transaction = must(core().store().begin(store::Access::read));
    for (unsigned table = 0; table < tables; ++table) {
      for (auto& record : must(transaction->list(static_cast<store::Table>(table)))) {
        records.push_back(std::move(record));
      }
    }
    return records;
  }
  // As after a restore from a backup.
  void lose_sessions() { restart(snapshot(store::first_live_table)); }

  // The whole stored state, in a form that compares.
  [[nodiscard]] std::map<std::string, std::string> state() const {
    std::map<std::string, std::string> all;
    for (const store::Record& record : snapshot()) {
      all[std::to_string(std::to_underlying(record.table)) + "/" + wire::hex(record.key)] =
          wire::hex(crypto::sha256({record.value}));
    }
    return all;
  }
  [[nodiscard]] std::size_t count(store::Table table) const {
    return must(must(core().store().begin(store::Access::read))->list(table)).size();
  }

  Device* operator->() { return &*device_; }
  [[nodiscard]] device::Core& core() const { return *device::Core::of(*device_); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string fingerprint() const { return device_->identity().fingerprint; }

  void add(Party& other) { must(device_->add_contact(other.name(), must(other->card()))); }
  Bytes wrap(const Party& to, std::string_view text) {
    return must(device_->wrap(to.name(), bytes_of(text)));
  }
  // The text, or else the error's code in brackets.
  std::string read(ByteView message, const OpenOptions& options = {}) {
    const Result<Opened> opened = device_->open(message, options);
    return opened ? std::string(text_of(opened->plaintext))
                  : "[" + std::string(outcome(opened)) + "]";
  }

 private:
  std::string name_;
  std::shared_ptr<Clocks> clocks_;
  crypto::Random random_;
  bool hedges_coins_ = true;
  std::optional<Device> device_;
};

// One message, which must arrive.
inline Opened say(Party& from, Party& to, std::string_view text = "hello") {
  Opened opened = must(to->open(from.wrap(to, text)));
  if (text_of(opened.plaintext) != text) throw std::runtime_error("the wrong plaintext arrived");
  return opened;
}

// Alice and Bob have each other's cards, and no session yet.
class TwoParties : public ::testing::Test {
 protected:
  TwoParties() {
    alice.add(bob);
    bob.add(alice);
  }

  void converse(int round_trips = 2) {
    for (int trip = 0; trip < round_trips; ++trip) {
      say(alice, bob);
      say(bob, alice);
    }
  }

  std::shared_ptr<Clocks> clocks = std::make_shared<Clocks>();
  Party alice{"alice", clocks};
  Party bob{"bob", clocks};
};

inline constexpr std::array all_kems{Kem::ml_kem_768, Kem::ml_kem_1024, Kem::x_wing};

}  // namespace pqwrap::testing

// The rule of src/signal/saving.hpp. Alice has a home, and her host follows that rule. At each
// write and sync of a conversation, and after each act, the test notes what a power cut would
// leave. It then starts her again from each of those homes, and holds her to all that she had done
// by then.
#include <set>
#include <thread>

#include "signal/world.hpp"
#include "store/disk.hpp"
#include "store/fixture.hpp"

namespace pqwrap::signal {
namespace {

using testing::Disk;
using testing::Texts;
namespace fs = std::filesystem;

// Nothing is written unless the test brings it about.
constexpr store::Timing unhurried{.sweep_period = std::chrono::hours(1),
                                  .write_delay = std::chrono::hours(1)};

Device start(std::unique_ptr<store::Store> store) {
  return must(device::Core::start(std::move(store), {.clock = [] { return now(); }}));
}

std::vector<store::Record> records_of(const Device& device) {
  std::vector<store::Record> records;
  const auto transaction = must(device::Core::of(device)->store().begin(store::Access::read));
  for (std::uint8_t table = 0; table < 128; ++table) {
    std::ranges::move(must(transaction->list(store::Table{table})), std::back_inserter(records));
  }
  return records;
}

Bytes text_at(std::uint64_t time, const Bytes& more = {}) {
  return data(body() + timestamp(time) + more);
}

class AtHome : public ::testing::Test {
 protected:
  AtHome() {
    alice.hold = true;
    alice.device = start(must(store::create(home, std::nullopt, records_of(alice.device),
                                            store::IfExists::refuse, unhurried)));
  }

  Copy saved(Copy copy) {
    if (copy.unsaved) must(save(alice.device, *copy.unsaved));
    return copy;
  }

  void meet() {
    for (int round = 0; round < 3; ++round) {
      bob.take(alice, saved(alice.send_to(bob, text_at(++time))));
      saved(alice.take(bob, bob.send_to(alice, text_at(++time))));
    }
  }

  // Another program that reads makes Alice write what she has in memory.
  [[nodiscard]] Device load_elsewhere() const {
    return start(must(store::open(home, std::nullopt, unhurried)));
  }

  Disk disk;
  testing::Scratch scratch;
  fs::path home = scratch / "home";
  Client alice{"Alice", alice_id};
  Client bob{"Bob", bob_id};
  std::uint64_t time = 1000;
};

class PowerCuts : public AtHome {
 protected:
  using Promise = std::function<void(Client& alice)>;

  // The world outside Alice's home, at one moment.
  struct Outside {
    std::vector<store::Record> bob;
    std::vector<Copy> uncommitted;  // Her host will deliver these again.
    std::vector<Promise> promises;
    std::string last_act;
  };

  void watch() {
    for (const char* name : {"pqwrap.db", "pqwrap.db-wal"}) {
      written_[name] = synced_[name] = testing::read_file(home / name);
    }
    acted("the start");
    Disk::watch([this](const fs::path& file, bool is_sync) {
      const std::string name = file.filename();
      written_[name] = testing::read_file(file);
      if (is_sync) synced_[name] = written_[name];
      note_cuts();
    });
  }

  void acted(const std::string& act, Promise promise = nullptr) {
    if (promise) outside.promises.push_back(std::move(promise));
    outside.bob = records_of(bob.device);
    outside.last_act = std::to_string(moments_.size()) + ": " + act;
    moments_.push_back(outside);
    note_cuts();
  }

  Copy alice_sends(const Bytes& content) {
    Copy copy = saved(alice.send_to(bob, content));
    EXPECT_EQ(bob.take(alice, copy).code(), "ok");
    acted("Alice has sent");
    return copy;
  }

  Copy bob_sends(const Bytes& content) {
    const Copy sent = bob.send_to(alice, content);
    if (alice.hold) outside.uncommitted.push_back(sent);
    acted("Bob has sent");
    Copy shown = saved(alice.take(bob, sent));
    EXPECT_EQ(shown.code(), "ok");
    if (shown.hold) holds_.push_back(*shown.hold);
    const auto is_spent = [sent, from = bob.address](Client& again) {
      EXPECT_EQ(again.take(from, sent.padded).outcome, Outcome::unreadable);
    };
    acted("Alice has shown", alice.hold ? Promise() : is_spent);
    return shown;
  }

  void host_commits() {
    outside.uncommitted.clear();
    acted("her host has committed");
    must(release(alice.device, std::exchange(holds_, {})));
  }

  void check_every_cut(std::size_t at_least) {
    Disk::watch(nullptr);
    EXPECT_GE(cuts_.size(), at_least);
    for (const auto& [moment, files] : cuts_) {
      SCOPED_TRACE("after act " + moments_.at(moment).last_act);
      check(moments_.at(moment), files);
      if (HasFailure()) return;
    }
  }

  Outside outside;

 private:
  // Of each file, a cut leaves what was synced, or all that was written.
  void note_cuts() {
    for (const Texts* database : {&synced_, &written_}) {
      for (const Texts* log : {&synced_, &written_}) {
        cuts_.emplace(moments_.size() - 1, Texts{{"pqwrap.db", database->at("pqwrap.db")},
                                                 {"pqwrap.db-wal", log->at("pqwrap.db-wal")}});
      }
    }
  }

  void check(const Outside& then, const Texts& files) {
    const fs::path left = scratch / "left";
    fs::remove_all(left);
    fs::create_directory(left);
    fs::permissions(left, fs::perms::owner_all);
    for (const auto& [name, content] : files) {
      testing::write_file(left / name, content);
      fs::permissions(left / name, fs::perms::owner_read | fs::perms::owner_write);
    }
    Client alice_again{"Alice", alice_id};
    alice_again.hold = true;
    alice_again.device = start(must(store::open(left, std::nullopt, unhurried)));
    Client bob_then{"Bob", bob_id};
    bob_then.device = start(store::create_in_memory(then.bob));
    const auto recovered = records_of(alice_again.device);

    for (const Copy& copy : then.uncommitted) {
      expect_opened(alice_again.take(bob_then, copy));
    }
    // Bob has opened all that left, so a key that was used again would not open there. And he may
    // have answered an offer, which Alice must remember making.
    for (std::uint64_t later = 9000; later < 9002; ++later) {
      expect_opened(bob_then.tell(alice_again, text_at(later)));
      expect_opened(alice_again.tell(bob_then, text_at(later)));
    }
    for (const Promise& promise : then.promises) {
      alice_again.device = start(store::create_in_memory(recovered));
      promise(alice_again);
    }
  }

  static void expect_opened(const Copy& copy) {
    EXPECT_EQ(copy.code(), "ok");
    EXPECT_TRUE(copy.text().ends_with(secret)) << copy.text();
  }

  Texts written_;
  Texts synced_;
  std::vector<Outside> moments_;
  std::set<std::pair<std::size_t, Texts>> cuts_;
  std::vector<std::uint64_t> holds_;
};

TEST_F(PowerCuts, LoseNoMessageAndRepeatNoKey) {
  watch();
  bob_sends(text_at(++time));
  acted("she has pinned his key", [this](Client& again) { EXPECT_TRUE(again.trust_in(bob)); });
  // Taking turns rekeys as often as can be.
  for (int round = 0; round < 4; ++round) {
    alice_sends(text_at(++time));
    bob_sends(text_at(++time));
    if (round % 2 == 1) host_commits();
  }
  bob_sends(text_at(++time));
  std::ignore = load_elsewhere();  // It also empties the log as it closes.
  host_commits();
  alice_sends(text_at(++time));
  alice_sends(text_at(++time));
  alice.hold = false;
  bob_sends(text_at(++time));
  check_every_cut(100);
}

TEST_F(PowerCuts, ForgetNoDemandAndNothingThatWentUnderRequire) {
  meet();
  alice.mode = bob.mode = Mode::seal;  // No session's sync can stand in for the one that is needed.
  watch();
  bob.require(alice_id);
  bob_sends(text_at(++time));
  acted("she has shown his demand",
        [](Client& again) { EXPECT_TRUE(again.contact(bob_id).peer_requires); });
  bob.relax(alice_id);
  outside.promises.clear();
  bob_sends(text_at(++time));

  alice.require(bob_id);
  const auto stays_inside = [](const Address& phone, const Bytes& content) {
    return [=](Client& again) {
      again.relax(phone.account);
      EXPECT_FALSE(again.send_to(phone, content).leaks());
    };
  };
  const Bytes sent = text_at(2000, attachment());
  alice_sends(sent);
  acted("it went under require", stays_inside(bob.phone(), sent));
  acted("so did its attachment", [](Client& again) {
    const Address stranger{.account = "dave", .device = 1};
    EXPECT_EQ(again.send_to(stranger, text_at(4000, attachment())).code(), "policy_refused");
  });

  const Address carol{.account = std::string(carol_id), .device = 1};
  saved(alice.send_to(carol, text_at(2500)));
  alice.require(carol_id);
  ASSERT_EQ(saved(alice.send_to(carol, text_at(3000))).outcome, Outcome::refused);
  acted("her client keeps refused text", stays_inside(carol, text_at(3000)));
  check_every_cut(40);
}

TEST_F(PowerCuts, LetNoStockDeletionReachAVerifiedContactsMessage) {
  meet();
  alice.verify(bob);
  watch();
  bob_sends(text_at(999));
  acted("she has shown it as protected", [phone = bob.phone()](Client& again) {
    again.take_stock(phone, text_at(999));
    EXPECT_EQ(again.take_stock(phone, data(deletion() + timestamp(5000))).outcome,
              Outcome::refused);
  });
  check_every_cut(5);
}

using Saving = AtHome;

TEST_F(Saving, TheCopiesOfAMessageShareOneSyncAndTheCallerMakesNone) {
  meet();
  std::ignore = load_elsewhere();
  bob.take(alice, saved(alice.send_to(bob, text_at(++time))));  // A new log's header has a sync.
  Disk::take_counts();
  const Bytes text = text_at(++time);
  const Copy wrapped = alice.send_to(bob, text);
  const Copy again = alice.send_to(bob, text);
  EXPECT_EQ(Disk::take_counts().writes, 0);
  std::jthread([&] { must(save(alice.device, wrapped.unsaved.value())); }).join();
  must(save(alice.device, again.unsaved.value()));
  EXPECT_EQ(Disk::take_counts().syncs, 1);
}

TEST_F(Saving, StockCopiesSealsAndHeldOpensNeedNoSync) {
  meet();
  saved(alice.send_to(bob.phone(), text_at(++time)));
  const Copy opened = alice.take(bob, bob.send_to(alice, text_at(++time)));
  EXPECT_EQ(opened.unsaved, std::nullopt);
  must(release(alice.device, std::array{opened.hold.value()}));
  EXPECT_EQ(alice.send_to(bob.phone(), text_at(++time)).unsaved, std::nullopt);
  alice.mode = bob.mode = Mode::seal;
  EXPECT_EQ(alice.send_to(bob, text_at(++time)).unsaved, std::nullopt);
  EXPECT_EQ(alice.take(bob, bob.send_to(alice, text_at(++time))).unsaved, std::nullopt);
}

TEST_F(Saving, AnyOtherChangeToAContactNeedsOne) {
  meet();
  // It puts the device's layer in doubt, and changes no other record.
  EXPECT_TRUE(alice.take_stock(bob.address, receipt()).unsaved);
}

TEST_F(Saving, ACopyWaitsForWhatAnEarlierOneHasChanged) {
  EXPECT_TRUE(alice.take(bob, bob.send_to(alice, text_at(++time))).unsaved);
  EXPECT_TRUE(alice.take_stock(bob.address, receipt()).unsaved);
}

TEST_F(Saving, ProgramsSeeEachOthersChangesAtOnce) {
  meet();
  Device other = load_elsewhere();
  const std::uint64_t before = must(other.contact(bob_id)).copies.stock;
  EXPECT_TRUE(alice.send_to(bob.phone(), text_at(++time)).leaks());
  EXPECT_EQ(must(other.contact(bob_id)).copies.stock, before + 1);
  EXPECT_TRUE(alice.send_to(bob.phone(), text_at(++time)).leaks());
  must(other.set_policy(bob_id, Policy::require));
  EXPECT_FALSE(alice.send_to(bob.phone(), text_at(++time)).leaks());
}

TEST_F(Saving, AFailedWriteStopsEveryCopyThatRestsOnIt) {
  meet();
  const Copy first = alice.send_to(bob, text_at(++time));
  const Copy second = alice.send_to(bob, text_at(++time));
  Disk::fail_after(0, Disk::Fault::full);
  EXPECT_EQ(outcome(save(alice.device, first.unsaved.value())), "store_full");
  Disk::mend();
  const Copy third = alice.send_to(bob, text_at(++time));
  EXPECT_EQ(outcome(save(alice.device, second.unsaved.value())), "store_full");
  EXPECT_EQ(outcome(save(alice.device, third.unsaved.value())), "ok");
  EXPECT_EQ(bob.take(alice, third).text(), secret);
}

TEST_F(Saving, AFailureThatNobodyWaitedForFailsTheNextCall) {
  meet();
  const Device other = load_elsewhere();
  const Copy sent = bob.send_to(alice, text_at(++time));
  ASSERT_EQ(alice.take(bob, sent).unsaved, std::nullopt);
  Disk::fail_after(0, Disk::Fault::full);
  must(other.contact(bob_id));
  Disk::mend();
  const Route route{.local = alice.address, .remote = bob.address};
  EXPECT_EQ(outcome(receive(alice.device, {}, route, sent.padded)), "store_full");
  EXPECT_EQ(alice.take(bob, sent).text(), secret);
}

TEST_F(Saving, SkippedKeysAreWrittenOnlyWhereTheyChange) {
  meet();
  std::vector<Copy> late;
  while (late.size() < limits::skipped_keys) late.push_back(bob.send_to(alice, text_at(++time)));
  saved(alice.take(bob, bob.send_to(alice, text_at(++time))));
  alice.device = load_elsewhere();
  alice.hold = false;
  for (const std::size_t index : {std::size_t{0}, std::size_t{1000}, late.size() - 1}) {
    Disk::take_counts();
    EXPECT_EQ(saved(alice.take(bob, late.at(index))).text(), secret);
    // Each page of the database takes two writes, and all the keys fill 30 pages.
    EXPECT_LT(Disk::take_counts().writes, 40);
    alice.device = load_elsewhere();
    EXPECT_EQ(alice.take(bob, late.at(index)).code(), "already_opened");
  }
  const auto pages = [&] {
    return std::ranges::count(records_of(alice.device), store::Table::skipped,
                              &store::Record::table);
  };
  EXPECT_GT(pages(), 16);
  must(alice.device.reset(bob_id));
  EXPECT_EQ(pages(), 0);
}

TEST_F(Saving, ABacklogOfTenThousandOpensAgainAfterARestart) {
  meet();
  std::vector<Copy> backlog;
  while (backlog.size() < 10'000) {
    saved(alice.take(bob, backlog.emplace_back(bob.send_to(alice, text_at(++time)))));
  }
  alice.device = load_elsewhere();
  const auto opens = [&](const Copy& copy) { return alice.take(bob, copy).text() == secret; };
  EXPECT_EQ(std::ranges::count_if(backlog, opens), 10'000);
}

}  // namespace
}  // namespace pqwrap::signal

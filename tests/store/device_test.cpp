// The store's promises, as a Device passes them on.
#include "store/disk.hpp"
#include "store/pair.hpp"
#include "store/salts.hpp"

namespace pqwrap::testing {
namespace {

class DeviceOnDisk : public PairTest {
 protected:
  // Calls `check` with a new pair, then with one that has a session, for each fault at each step.
  void fail_each_step(const std::function<void(const Disk::Arm&)>& check) {
    for (const bool has_session : {false, true}) {
      const int faults = Disk::fail_each_step([&](const Disk::Arm& arm) {
        has_session ? meet_and_talk() : meet();
        check(arm);
        Device alice = load_alice();
        converse(alice, bob);
        return failed;
      });
      EXPECT_GT(faults, 20);
    }
  }

  // Loads Alice, does `work` and closes her home, all on a failing disk.
  template <class Work>
  auto on_failing_disk(const Disk::Arm& arm, const Work& work) {
    arm();
    auto result = Device::load({.home = home}).and_then([&](Device alice) { return work(alice); });
    failed = Disk::mend();
    EXPECT_TRUE(result || outcome(result) == "io" || outcome(result) == "store_full");
    return result;
  }

  Disk disk;
  bool failed = false;
};

// If a message left before its state was kept, the conversation that follows would reuse its key.
TEST_F(DeviceOnDisk, WrapGivesOnlyWhatOpens) {
  fail_each_step([&](const Disk::Arm& arm) {
    const Result<Bytes> message =
        on_failing_disk(arm, [](Device& alice) { return alice.wrap("bob", bytes_of("hello")); });
    EXPECT_TRUE(!message || opened_by(bob, *message) == "hello");
  });
}

TEST_F(DeviceOnDisk, OpenLeavesTheTextOrTheKey) {
  fail_each_step([&](const Disk::Arm& arm) {
    const Bytes message = must(bob.wrap("alice", bytes_of("hello")));
    Bytes text;
    const Result<> committed = on_failing_disk(arm, [&](Device& alice) -> Result<> {
      Decryptor decryptor = TRY(alice.open_stream());
      TRY(decryptor.update(message, text));
      TRY(decryptor.finish(text));
      return decryptor.commit();
    });
    Device alice = load_alice();
    const std::string again = opened_by(alice, message);
    EXPECT_TRUE(again == "already_opened" ? text_of(text) == "hello"
                                          : !committed && again == "hello");
    EXPECT_TRUE(committed || again == "hello" || Disk::leaves_doubt());
  });
}

TEST_F(DeviceOnDisk, AHeldMessageSurvivesEveryFault) {
  fail_each_step([&](const Disk::Arm& arm) {
    const Bytes message = must(bob.wrap("alice", bytes_of("hello")));
    std::ignore =
        on_failing_disk(arm, [&](Device& alice) { return alice.open(message, {.hold = true}); });
    EXPECT_EQ(text_of(must(load_alice().open(message, {.hold = true})).plaintext), "hello");
  });
}

TEST_F(DeviceOnDisk, ABatchIsOneCommit) {
  Device alice = meet_and_talk();
  const std::vector<Outgoing> batch(50, {.to = "bob", .plaintext = bytes_of("hello")});
  Disk::take_counts();
  const std::vector<Bytes> messages = must(alice.wrap_batch(batch));
  const Disk::Counts counts = Disk::take_counts();
  EXPECT_LT(counts.syncs, 10);  // One, unless a sweep or a checkpoint falls here.
  for (const Bytes& message : messages) EXPECT_EQ(opened_by(bob, message), "hello");
}

using DeviceAtRest = PairTest;

TEST_F(DeviceAtRest, ShowsNoNameAndNoPieceOfAnyRecord) {
  {
    Device alice = meet("correct horse");
    converse(alice, bob);
    must(alice.rename("bob", "roberto nobody"));
  }
  std::string bytes;
  for (const auto& [name, content] : read_folder(home)) bytes += content;
  for (const char* name : {"roberto", "Alice"}) EXPECT_FALSE(bytes.contains(name)) << name;

  const auto store = open("correct horse");
  std::size_t pieces = 0;
  for (int table = 0; table < 256; ++table) {
    for (const auto& [key, value] : must(list(*store, static_cast<store::Table>(table)))) {
      const std::string record = key + value;
      for (std::size_t start = 0; start + 16 <= record.size(); start += 8, ++pieces) {
        const std::string piece = record.substr(start, 16);
        // Padding and small numbers do occur by chance.
        EXPECT_TRUE(std::ranges::count(piece, '\0') > 4 || !bytes.contains(piece)) << table;
      }
    }
  }
  EXPECT_GT(pieces, 200);
}

TEST_F(DeviceAtRest, KeepsNoRecordThatHeldASpentKey) {
  static_assert(2 * store::Timing().sweep_period <= std::chrono::seconds(10), "the stated time");
  Salts salts(home);
  Device alice = meet();
  for (int round = 0; round < 30; ++round) {
    const Bytes overtaken = must(bob.wrap("alice", bytes_of("late")));
    EXPECT_EQ(tell(bob, "alice", alice, "early"), "early");
    salts.note();
    const Opened held = must(alice.open(overtaken, {.hold = true}));
    salts.note();
    must(alice.release(std::array{held.hold.value()}));
    salts.note();
    EXPECT_EQ(tell(alice, "bob", bob, "reply"), "reply");
    salts.note();
  }
  salts.wait_for_a_sweep();
  EXPECT_GT(salts.spent(), 120);
  EXPECT_EQ(salts.remnants(), 0);
}

// What a device remembers of messages is bounded. These are more than it remembers.
TEST_F(DeviceOnDisk, StopsGrowing) {
  meet_and_talk();
  const auto size_after_many = [&] {
    {
      Device alice = load_alice();
      for (int round = 0; round < 10; ++round) {
        for (int sent = 0; sent < 250; ++sent) EXPECT_EQ(tell(bob, "alice", alice, "hi"), "hi");
        converse(alice, bob);
      }
    }
    return fs::file_size(database);
  };
  const std::uintmax_t size = size_after_many();
  EXPECT_EQ(size_after_many(), size);
}

TEST_F(DeviceOnDisk, AMessageTouchesFewMorePagesAmongManyContacts) {
  meet_and_talk();
  int contacts = 1;
  // The least of three, each from a cold start: a sweep may fall into any one.
  const auto work_among = [&](int wanted) {
    for (Device alice = load_alice(); contacts < wanted; ++contacts) {
      must(alice.add_contact(std::to_string(contacts), must(must(Device::create()).card())));
    }
    Disk::Counts least{.reads = 1'000'000, .writes = 1'000'000};
    for (int attempt = 0; attempt < 3; ++attempt) {
      Disk::take_counts();
      Device alice = load_alice();
      EXPECT_EQ(tell(alice, "bob", bob, "hello"), "hello");
      const Disk::Counts counts = Disk::take_counts();
      least = {.reads = std::min(least.reads, counts.reads),
               .writes = std::min(least.writes, counts.writes)};
    }
    return least;
  };
  const Disk::Counts few = work_among(10);
  const Disk::Counts many = work_among(count_from("PQWRAP_CONTACTS", 500));
  EXPECT_LE(many.writes, few.writes);
  EXPECT_LE(many.reads, few.reads + 30);  // Deeper trees. A scan would read hundreds of pages.
}

}  // namespace
}  // namespace pqwrap::testing

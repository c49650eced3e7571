// Several stores on one home. They lock each other out just as they would in separate processes.
#include <atomic>
#include <csignal>
#include <thread>

#include "store/fixture.hpp"
#include "store/presence.hpp"

namespace pqwrap::testing {
namespace {

using namespace std::chrono_literals;
using Sharing = HomeTest;
using store::Access;

constexpr store::Timing impatient{.patience = 20ms, .sweep_period = 1h};

TEST_F(Sharing, EachSeesWhatTheOtherCommits) {
  const auto first = create();
  const auto second = open();
  must(put(*first, "apple", "green"));
  EXPECT_EQ(must(get(*second, "apple")), "green");
  must(erase(*second, "apple"));
  EXPECT_EQ(must(get(*first, "apple")), std::nullopt);
}

TEST_F(Sharing, AStuckHolderIsReportedAndForgiven) {
  const auto stuck = create();
  const auto waiting = open(no_passphrase, impatient);
  auto transaction = must(stuck->begin(Access::write));
  EXPECT_EQ(outcome(put(*waiting, "pear", "green")), "store_locked");
  transaction.reset();
  EXPECT_EQ(outcome(put(*waiting, "pear", "green")), "ok");
}

TEST_F(Sharing, AStuckReaderHoldsUpNobody) {
  const auto stuck = create();
  const auto reading = must(stuck->begin(Access::read));
  must(put(*open(no_passphrase, impatient), "apple", "green"));
  EXPECT_EQ(must(get(*open(no_passphrase, impatient), "apple")), "green");
  EXPECT_EQ(text_of(must(reading->get(fruit, bytes_of("apple"))).value()), "red");
}

// Without its mark, another process would rewrite the pages that the reader is looking at.
TEST_F(Sharing, AReaderKeepsItsMarkInTheLogWhileOthersComeAndGo) {
  constexpr os::ByteRange read_marks{.start = 123, .size = 5};
  const auto store = create(no_passphrase, no_sweeps);
  const os::File index = must(store::open_file(home / "pqwrap.db-shm", os::File::Mode::read));
  const auto reading = must(store->begin(Access::read));
  ASSERT_TRUE(index.is_locked_elsewhere(read_marks));
  open().reset();
  EXPECT_TRUE(must(store::Presence::is_announced(must(store::Home::find(home)))));
  EXPECT_TRUE(index.is_locked_elsewhere(read_marks));
}

TEST_F(Sharing, DescriptorsDoNotPileUpAndGoWithTheLastStore) {
  const auto descriptors = [] { return std::ranges::distance(fs::directory_iterator("/dev/fd")); };
  const auto at_first = descriptors();
  auto staying = create();
  open().reset();
  const auto after_one = descriptors();
  for (int round = 0; round < 5; ++round) open().reset();
  EXPECT_EQ(descriptors(), after_one);
  staying.reset();
  EXPECT_EQ(descriptors(), at_first);
}

// So there is no moment at which it could be stopped with the lock.
TEST_F(Sharing, AReaderOpensReadsAndClosesWithoutTheLock) {
  const auto host = create(no_passphrase, no_sweeps);
  must(put(*host, "apple", "green"));
  const auto logged = fs::file_size(log);
  EXPECT_EQ(must(get(*open(), "apple")), "green");
  EXPECT_EQ(fs::file_size(log), logged) << "the reader swept, which is the host's work";
  const auto writing = must(host->begin(Access::write));
  EXPECT_EQ(must(get(*open(no_passphrase, impatient), "apple")), "green");
}

TEST_F(Sharing, ControlZWaitsForTheEndOfATransaction) {
  static std::atomic<int> stops;
  const auto before = std::signal(SIGTSTP, [](int) { ++stops; });
  const auto store = create();
  for (const Access access : {Access::read, Access::write}) {
    stops = 0;
    auto transaction = must(store->begin(access));
    ASSERT_EQ(std::raise(SIGTSTP), 0);
    EXPECT_EQ(stops, 0);
    transaction.reset();
    EXPECT_EQ(stops, 1);
  }
  std::ignore = std::signal(SIGTSTP, before);
}

class RemovedLog : public HomeTest, public ::testing::WithParamInterface<std::vector<const char*>> {
 protected:
  void remove_files() const {
    for (const char* name : GetParam()) ASSERT_TRUE(fs::remove(home / name));
  }
};

INSTANTIATE_TEST_SUITE_P(EitherOrBoth, RemovedLog,
                         ::testing::Values(std::vector{"pqwrap.db-wal"},
                                           std::vector{"pqwrap.db-shm"},
                                           std::vector{"pqwrap.db-wal", "pqwrap.db-shm"}));

TEST_P(RemovedLog, IsReportedAndLosesNoCommit) {
  const auto running = create(no_passphrase, no_sweeps);
  must(put(*running, "apple", "green"));
  remove_files();
  EXPECT_EQ(outcome(get(*running, "apple")), "home_changed");
  EXPECT_EQ(outcome(put(*running, "pear", "green")), "home_changed");
  EXPECT_EQ(must(list(*open())), (Texts{{"apple", "green"}}));
}

TEST_P(RemovedLog, DoesNotTakeACommitThatWasUnderWay) {
  const auto running = create(no_passphrase, no_sweeps);
  auto transaction = must(running->begin(Access::write));
  must(transaction->put(fruit, bytes_of("apple"), bytes_of("green")));
  remove_files();
  must(transaction->commit());
  // As a crash would leave it.
  const fs::path copy = scratch / "copy";
  fs::copy(home, copy);
  EXPECT_EQ(must(get(*must(store::open(copy, no_passphrase)), "apple")), "green");
}

TEST_P(RemovedLog, IsSavedOnClosing) {
  auto running = create(no_passphrase, no_sweeps);
  must(put(*running, "apple", "green"));
  remove_files();
  EXPECT_EQ(outcome(store::open(home, no_passphrase, impatient)), "store_locked");
  running.reset();
  EXPECT_EQ(must(get(*open(), "apple")), "green");
}

TEST_P(RemovedLog, IsSavedByAnIdleProgramWhileANewcomerWaits) {
  const auto idle = create(no_passphrase, {.sweep_period = 200ms});
  must(put(*idle, "apple", "green"));
  remove_files();
  EXPECT_EQ(must(get(*open(no_passphrase, {.patience = 60s}), "apple")), "green");
}

TEST_F(Sharing, AnotherProgramsLockIsReportedAndForgiven) {
  const auto store = create(no_passphrase, impatient);
  Outsider outsider(database);
  outsider.run("BEGIN IMMEDIATE");
  EXPECT_EQ(outcome(put(*store, "pear", "green")), "store_locked");
  outsider.run("ROLLBACK");
  EXPECT_EQ(outcome(put(*store, "pear", "green")), "ok");
}

// The hog lets go for a few microseconds in every 50 ms, and stops after ten seconds.
void expect_a_turn_beside_a_hog(store::Store& hog, store::Store& other) {
  std::atomic<int> turns = 0;
  const std::jthread hogging([&](const std::stop_token& stop) {
    while (!stop.stop_requested() && turns < 200) {
      const auto transaction = must(hog.begin(Access::write));
      ++turns;
      turns.notify_all();
      std::this_thread::sleep_for(50ms);
    }
  });
  for (int round = 0; round < 5; ++round) {
    turns.wait(turns == 200 ? 0 : turns.load());
    must(put(other, "pear", "green"));
  }
  EXPECT_LT(turns, 200);
}

TEST_F(Sharing, ABusyThreadStarvesNoOther) {
  const auto store = create();
  expect_a_turn_beside_a_hog(*store, *store);
}

TEST_F(Sharing, ABusyStoreStarvesNoOther) {
  const auto hog = create();
  expect_a_turn_beside_a_hog(*hog, *open());
}

TEST_F(Sharing, OnlyOneOfManyCreatesTheHome) {
  std::atomic<int> created = 0;
  std::vector<std::jthread> threads(6);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      const auto store = store::create(home, no_passphrase, {}, store::IfExists::refuse);
      EXPECT_EQ(outcome(store ? put(**store, "pear", "green") : std::unexpected(store.error())),
                store ? "ok" : "home_exists");
      if (store) ++created;
    });
  }
  threads.clear();
  EXPECT_EQ(created, 1);
}

void expect_shut_out(store::Store& store) {
  EXPECT_EQ(outcome(get(store, "apple")), "home_changed");
  EXPECT_EQ(outcome(put(store, "pear", "green")), "home_changed");
  EXPECT_EQ(outcome(store.set_passphrase(no_passphrase)), "home_changed");
}

TEST_F(Sharing, ANewPassphraseShutsOutTheOthers) {
  const auto old = create();
  must(open()->set_passphrase("new"));
  expect_shut_out(*old);
  EXPECT_EQ(must(list(*open("new"))), (Texts{{"apple", "red"}}));
}

TEST_F(Sharing, AReplacementShutsOutTheOthers) {
  const auto old = create();
  must(replace());
  expect_shut_out(*old);
  EXPECT_EQ(must(list(*open())), (Texts{{"plum", "blue"}}));
}

TEST_F(Sharing, AStoreWhoseFileWasReplacedLeavesTheNewOneAlone) {
  auto old = create(no_passphrase, no_sweeps);
  run_sql(database, "DROP TABLE slots");
  const auto fresh = must(replace());
  must(put(*fresh, "pear", "green"));
  expect_shut_out(*old);
  old.reset();
  EXPECT_TRUE(fs::exists(log));
  EXPECT_EQ(must(list(*open())), (Texts{{"pear", "green"}, {"plum", "blue"}}));
}

TEST_F(Sharing, RemovingTheHomeShutsOutItsUsers) {
  const auto old = create();
  fs::remove_all(home);
  expect_shut_out(*old);
  EXPECT_FALSE(fs::exists(home));
}

}  // namespace
}  // namespace pqwrap::testing
